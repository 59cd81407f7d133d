// The parameters of a message for which LLVM's types leave out what is needed.

#ifndef CUDA_WARP_TOOLS_LSP_RAWPARAMS_H
#define CUDA_WARP_TOOLS_LSP_RAWPARAMS_H

#include "tools/lsp/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LSP/Protocol.h"

namespace cuda_warp::lsp {

struct RawParams {
  llvm::json::Value Json = nullptr;

  /// Follows keys such as "a.b" through nested objects.
  const llvm::json::Value &at(llvm::StringRef Keys) const {
    static const llvm::json::Value Null = nullptr;
    const llvm::json::Value *Here = &Json;
    for (llvm::StringRef Key : llvm::split(Keys, '.'))
      Here =
          Here && Here->getAsObject() ? Here->getAsObject()->get(Key) : nullptr;
    return Here ? *Here : Null;
  }
  llvm::json::Array listAt(llvm::StringRef Keys) const {
    return at(Keys).getAsArray() ? *at(Keys).getAsArray() : llvm::json::Array();
  }
  std::optional<std::string> fileAt(llvm::StringRef Keys) const {
    auto Uri = llvm::expectedToOptional(
        llvm::lsp::URIForFile::fromURI(at(Keys).getAsString().value_or("")));
    return Uri ? std::optional(canonicalPath(Uri->file())) : std::nullopt;
  }
};

inline bool fromJSON(const llvm::json::Value &Json, RawParams &Into,
                     llvm::json::Path) {
  Into.Json = Json;
  return true;
}

/// Empty for a document that is no file, such as "untitled:1" or "git:/k.cu".
template <typename Params> struct IfFile : std::optional<Params> {};

template <typename Params>
bool fromJSON(const llvm::json::Value &Json, IfFile<Params> &Into,
              llvm::json::Path At) {
  RawParams Raw{Json};
  if (Raw.at("textDocument.uri").getAsString() &&
      !Raw.fileAt("textDocument.uri"))
    return true;
  return fromJSON(Json, Into.emplace(), At);
}

/// Leaves out the diagnostics of the request. They may be another server's, and
/// LLVM's type rejects some that are valid.
struct FixParams {
  llvm::lsp::TextDocumentIdentifier Document;
  llvm::lsp::Range Selected;
  bool WantsQuickFixes = true;
};

inline bool fromJSON(const llvm::json::Value &Json, FixParams &Into,
                     llvm::json::Path At) {
  // The empty kind stands above all others.
  llvm::json::Array Kinds = RawParams{Json}.listAt("context.only");
  Into.WantsQuickFixes = Kinds.empty() || llvm::is_contained(Kinds, "") ||
                         llvm::is_contained(Kinds, "quickfix");
  llvm::json::ObjectMapper Fields(Json, At);
  return Fields && Fields.map("textDocument", Into.Document) &&
         Fields.map("range", Into.Selected);
}

} // namespace cuda_warp::lsp

#endif
