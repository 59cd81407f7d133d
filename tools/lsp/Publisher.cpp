#include "tools/lsp/Publisher.h"

using llvm::json::Array;
using llvm::json::Object;

namespace cuda_warp::lsp {

void Publisher::publish(const Workspace &Files, Connection &Editor) {
  Presenter View(Files, {});
  std::map<std::string, Array> Wanted;
  for (const Warning &Found : Files.warnings()) {
    Shown.try_emplace(Found.Main.At.File);
    if (Files.isFresh(Found.Main.At.File))
      Wanted[Found.Main.At.File].push_back(View.diagnostic(Found));
  }

  auto Send = [&](const std::string &Uri, Array Diagnostics,
                  const Document *Doc) {
    Object Params{{"uri", Uri}, {"diagnostics", std::move(Diagnostics)}};
    if (Doc)
      Params["version"] = Doc->Version;
    Editor.notify("textDocument/publishDiagnostics", std::move(Params));
  };
  for (auto &[File, Last] : Shown) {
    if (!Files.isFresh(File))
      continue;
    std::string Uri = View.uriOf(File);
    // An editor's name for an open file need not be the server's own.
    if (Uri != Last.Uri && !Last.Diagnostics.empty())
      Send(Last.Uri, Last.Diagnostics = {}, nullptr);
    if (Last.IsOwed || Last.Diagnostics != Wanted[File])
      Send(Uri, Wanted[File], Files.find(File));
    Last = {Uri, std::move(Wanted[File])};
  }
  std::erase_if(Shown, [](const auto &Entry) {
    return Entry.second.Diagnostics.empty() && !Entry.second.IsOwed;
  });
}

} // namespace cuda_warp::lsp
