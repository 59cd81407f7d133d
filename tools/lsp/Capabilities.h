// What the editor can do, and what the server offers it.

#ifndef CUDA_WARP_TOOLS_LSP_CAPABILITIES_H
#define CUDA_WARP_TOOLS_LSP_CAPABILITIES_H

#include "tools/lsp/RawParams.h"

namespace cuda_warp::lsp {

/// Its one argument is the edit, which the server asks the editor to apply.
constexpr llvm::StringLiteral ApplyFixCommand = "cuda-warp-lint.applyFix";

enum class FixForm { None, Command, CodeAction };

struct ClientFeatures {
  bool Markdown = false;
  /// Whether an edit can name the version that it is for.
  bool VersionedEdits = false;
  FixForm Fixes = FixForm::None;
  bool PreferredFixes = false;
};

inline ClientFeatures featuresOf(const RawParams &Initialize) {
  RawParams Can{Initialize.at("capabilities")};
  ClientFeatures Client;
  Client.Markdown = llvm::is_contained(
      Can.listAt("textDocument.hover.contentFormat"), "markdown");
  Client.VersionedEdits =
      Can.at("workspace.workspaceEdit.documentChanges") == true;
  if (Can.at("textDocument.codeAction.codeActionLiteralSupport").getAsObject())
    Client.Fixes = FixForm::CodeAction;
  else if (Can.at("workspace.applyEdit") == true)
    Client.Fixes = FixForm::Command;
  Client.PreferredFixes =
      Can.at("textDocument.codeAction.isPreferredSupport") == true;
  return Client;
}

inline llvm::json::Object capabilitiesFor(ClientFeatures Client) {
  using llvm::json::Array;
  using llvm::json::Object;
  int Whole = static_cast<int>(llvm::lsp::TextDocumentSyncKind::Full);
  Object Offered{
      {"textDocumentSync",
       Object{{"openClose", true}, {"change", Whole}, {"save", true}}},
      {"hoverProvider", true},
      {"codeActionProvider", Client.Fixes != FixForm::None}};
  if (Client.Fixes == FixForm::CodeAction)
    Offered["codeActionProvider"] =
        Object{{"codeActionKinds", Array{"quickfix"}}};
  if (Client.Fixes == FixForm::Command)
    Offered["executeCommandProvider"] =
        Object{{"commands", Array{ApplyFixCommand}}};
  return Offered;
}

} // namespace cuda_warp::lsp

#endif
