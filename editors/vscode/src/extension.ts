// Starts `cuda-warp-lint lsp`. The server does all the work.

import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";

const section = "cudaWarpLint";
// C and C++ files are there because CUDA units include .h and .hpp headers.
const languages = ["cuda-cpp", "cpp", "c"];
const watchedFiles = "**/{compile_commands.json,.clang-tidy,*.cu,*.cuh,*.h,*.hpp}";

let client: LanguageClient | undefined;

async function start(log: vscode.LogOutputChannel, watcher: vscode.FileSystemWatcher): Promise<void> {
  const settings = vscode.workspace.getConfiguration(section);
  const command = settings.get<string>("path", "cuda-warp-lint");
  const args = ["lsp", ...settings.get<string[]>("arguments", [])];
  client = new LanguageClient(
    section,
    "cuda-warp-lint",
    { command, args },
    {
      documentSelector: languages.map((language) => ({ scheme: "file", language })),
      outputChannel: log,
      synchronize: { fileEvents: watcher },
    },
  );
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      `Could not start '${command}'. Install cuda-warp-lint, or correct the settings ` +
        `${section}.path and ${section}.arguments.`,
    );
  }
}

export async function deactivate(): Promise<void> {
  if (client?.state === State.Running) {
    await client.dispose();
  }
  client = undefined;
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("cuda-warp-lint", { log: true });
  const watcher = vscode.workspace.createFileSystemWatcher(watchedFiles);
  const startServer = (): Promise<void> => start(log, watcher);
  let started = startServer();
  // Restarts queue up, so that two servers never run at once.
  const restart = (): Promise<void> =>
    (started = started.then(deactivate).then(startServer, startServer));

  context.subscriptions.push(
    log,
    watcher,
    vscode.commands.registerCommand(`${section}.restart`, restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(section)) {
        void restart();
      }
    }),
  );
  return started;
}
