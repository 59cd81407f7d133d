// The server has one thread, which never parses: it waits on the editor and on
// the workers, and answers from what they last found.

#include "tools/lsp/Serve.h"
#include "tools/lsp/Paths.h"
#include "tools/lsp/Publisher.h"
#include "tools/lsp/RawParams.h"
#include <deque>
#include <unistd.h>

using namespace llvm;
using namespace llvm::lsp;
using json::Array;
using json::Object;

namespace cuda_warp::lsp {
namespace {

/// An editor may hold back other servers' answers while it waits for this one.
constexpr std::chrono::seconds LongestWait{5};

class Server {
public:
  explicit Server(const ServerOptions &Options) : Files(Options) {
    MessageHandler &On = Editor.handlers();
    On.method("initialize", this, &Server::initialize);
    On.notification("textDocument/didOpen", this, &Server::didOpen);
    On.notification("textDocument/didChange", this, &Server::didChange);
    On.notification("textDocument/didSave", this, &Server::didSave);
    On.notification("textDocument/didClose", this, &Server::didClose);
    On.notification("workspace/didChangeWatchedFiles", this,
                    &Server::didChangeWatchedFiles);
    On.method("textDocument/hover", this, &Server::hover);
    On.method("textDocument/codeAction", this, &Server::codeAction);
    On.method("workspace/executeCommand", this, &Server::executeCommand);
  }

  int run() {
    for (;;) {
      std::optional<Clock::time_point> Deadline;
      if (!Waiting.empty())
        Deadline = Waiting.front().Deadline;
      if (Files.work(STDIN_FILENO, Deadline) && !Editor.receive())
        return Editor.exitCode();
      Diagnostics.publish(Files, Editor);
      answerWaiting();
    }
  }

private:
  /// A request that is answered once its file has been analysed.
  struct Question {
    std::string File;
    std::function<json::Value(Presenter &)> Answer;
    Callback<json::Value> Reply;
    Clock::time_point Deadline = Clock::now() + LongestWait;
  };

  void initialize(const RawParams &Params, Callback<json::Value> Reply) {
    Client = featuresOf(Params);
    Array Folders = Params.listAt("workspaceFolders");
    Folders.push_back(Object{{"uri", Params.at("rootUri")}});
    for (const json::Value &Folder : Folders)
      if (std::optional<std::string> Path = RawParams{Folder}.fileAt("uri"))
        Files.addFolder(*Path);

    Reply(Object{{"serverInfo", Object{{"name", "cuda-warp-lint"},
                                       {"version", CUDA_WARP_VERSION}}},
                 {"capabilities", capabilitiesFor(Client)}});
  }

  void didOpen(const IfFile<DidOpenTextDocumentParams> &Params) {
    if (!Params)
      return;
    const TextDocumentItem &Item = Params->textDocument;
    std::string File = canonicalPath(Item.uri.file());
    Files.open(File, {Item.uri, Item.text, Item.version});
    Diagnostics.owe(File);
  }

  void didChange(const IfFile<DidChangeTextDocumentParams> &Params) {
    if (!Params)
      return;
    std::string File = canonicalPath(Params->textDocument.uri.file());
    const Document *Doc = Files.find(File);
    if (!Doc)
      return;
    std::string Text = Doc->Text;
    for (const TextDocumentContentChangeEvent &Change :
         Params->contentChanges) {
      size_t Begin = 0, End = Text.size();
      if (Change.range) {
        LineIndex Lines(Text, LineIndex::Origin::Editor);
        Begin = offsetOf(Change.range->start, Lines);
        End = std::max(Begin, offsetOf(Change.range->end, Lines));
      }
      Text.replace(Begin, End - Begin, Change.text);
    }
    Files.edit(File, std::move(Text), Params->textDocument.version);
    Diagnostics.owe(File);
    for (Question &Asked : Waiting)
      if (Asked.File == File)
        Asked.Answer = nullptr;
  }

  void didSave(const RawParams &Params) {
    if (std::optional<std::string> File = Params.fileAt("textDocument.uri")) {
      Files.changedOnDisk(*File);
      Diagnostics.owe(*File);
    }
  }

  void didClose(const RawParams &Params) {
    if (std::optional<std::string> File = Params.fileAt("textDocument.uri"))
      Files.close(*File);
  }

  void didChangeWatchedFiles(const RawParams &Params) {
    for (const json::Value &Change : Params.listAt("changes"))
      if (std::optional<std::string> File = RawParams{Change}.fileAt("uri"))
        // The editor's text counts for a file that it has open.
        if (!Files.find(*File))
          Files.changedOnDisk(*File);
  }

  void hover(const IfFile<TextDocumentPositionParams> &Params,
             Callback<json::Value> Reply) {
    if (!Params)
      return Reply(nullptr);
    std::string File = canonicalPath(Params->textDocument.uri.file());
    Waiting.push_back(
        {File,
         [=](Presenter &View) { return View.hover(File, Params->position); },
         std::move(Reply)});
  }

  void codeAction(const IfFile<FixParams> &Params,
                  Callback<json::Value> Reply) {
    if (!Params || !Params->WantsQuickFixes || Client.Fixes == FixForm::None)
      return Reply(Array());
    std::string File = canonicalPath(Params->Document.uri.file());
    Waiting.push_back({File,
                       [=](Presenter &View) {
                         return View.codeActions(File, Params->Selected);
                       },
                       std::move(Reply)});
  }

  void executeCommand(const RawParams &Params, Callback<json::Value> Reply) {
    Array Edits = Params.listAt("arguments");
    if (Client.Fixes != FixForm::Command ||
        Params.at("command") != ApplyFixCommand || Edits.size() != 1)
      return Reply(make_error<LSPError>("no code action gave this command",
                                        ErrorCode::InvalidParams));
    Editor.ask("workspace/applyEdit", Object{{"edit", std::move(Edits[0])}});
    Reply(nullptr);
  }

  void answerWaiting() {
    Presenter View(Files, Client);
    for (Question &Asked : std::exchange(Waiting, {}))
      if (!Asked.Answer)
        Asked.Reply(make_error<LSPError>("the text has changed",
                                         ErrorCode::ContentModified));
      else if (Files.isFresh(Asked.File))
        Asked.Reply(Asked.Answer(View));
      else if (Clock::now() >= Asked.Deadline)
        Asked.Reply(nullptr);
      else
        Waiting.push_back(std::move(Asked));
  }

  Connection Editor;
  Workspace Files;
  Publisher Diagnostics;
  ClientFeatures Client;
  std::deque<Question> Waiting;
};

} // namespace

int serve(const ServerOptions &Options) { return Server(Options).run(); }

} // namespace cuda_warp::lsp
