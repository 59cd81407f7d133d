#include "tools/lsp/Presenter.h"
#include "tools/formats/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using json::Array;
using json::Object;
using llvm::lsp::Position;
using llvm::lsp::Range;
using llvm::lsp::URIForFile;

namespace cuda_warp::lsp {

/// A helper can be reached through any number of launches.
static constexpr size_t MostHoverParts = 6;

static Range toProtocol(TextRange Text) {
  return {Position(Text.Begin.Line, Text.Begin.Column),
          Position(Text.End.Line, Text.End.Column)};
}

static std::string withoutFences(StringRef Markdown) {
  std::string Plain;
  for (StringRef Line : split(Markdown, '\n'))
    if (!Line.starts_with("```"))
      Plain += Line.str() + "\n";
  return Plain;
}

size_t offsetOf(Position At, const LineIndex &Lines) {
  return Lines.offsetOf({static_cast<unsigned>(std::max(0, At.line)),
                         static_cast<unsigned>(std::max(0, At.character))});
}

const LineIndex &Presenter::linesOf(const std::string &File) {
  auto Found = Lines.find(File);
  if (Found == Lines.end())
    Found = Lines.emplace(File, Files.linesOf(File)).first;
  return Found->second;
}

Range Presenter::rangeOf(const Remark &Said) {
  return toProtocol(linesOf(Said.At.File).rangeOf(Said));
}

std::string Presenter::uriOf(const std::string &File) const {
  const Document *Doc = Files.find(File);
  URIForFile Uri = Doc ? Doc->Uri
                       : expectedToOptional(URIForFile::fromFile(File))
                             .value_or(URIForFile());
  return Uri.uri().str();
}

Object Presenter::diagnostic(const Warning &Found) {
  using llvm::lsp::DiagnosticSeverity;
  std::string Message = Found.Main.Text;
  Array Related;
  for (const Remark &Note : Found.Notes)
    if (Note.At.File.empty())
      Message += "\n" + Note.Text;
    else
      Related.push_back(Object{{"location", Object{{"uri", uriOf(Note.At.File)},
                                                   {"range", rangeOf(Note)}}},
                               {"message", validUtf8(Note.Text)}});
  return Object{{"range", rangeOf(Found.Main)},
                {"severity",
                 static_cast<int>(Found.IsError ? DiagnosticSeverity::Error
                                                : DiagnosticSeverity::Warning)},
                {"source", "cuda-warp-lint"},
                {"code", Found.Check},
                {"message", validUtf8(Message)},
                {"relatedInformation", std::move(Related)}};
}

Object Presenter::workspaceEdit(ArrayRef<TextEdit> Fix) {
  std::map<std::string, Array> ByFile;
  for (const TextEdit &Change : Fix)
    ByFile[Change.Replaced.File].push_back(llvm::lsp::TextEdit{
        toProtocol(linesOf(Change.Replaced.File).rangeOf(Change.Replaced)),
        validUtf8(Change.Text)});
  Object Changes;
  Array DocumentChanges;
  for (auto &[File, Edits] : ByFile) {
    const Document *Doc = Files.find(File);
    json::Value Version = Doc ? json::Value(Doc->Version) : nullptr;
    Changes[uriOf(File)] = Array(Edits);
    DocumentChanges.push_back(Object{
        {"textDocument", Object{{"uri", uriOf(File)}, {"version", Version}}},
        {"edits", std::move(Edits)}});
  }
  if (Client.VersionedEdits)
    return Object{{"documentChanges", std::move(DocumentChanges)}};
  return Object{{"changes", std::move(Changes)}};
}

Object Presenter::codeAction(const Warning &Found, const Remark &Said) {
  bool IsCertain = &Said == &Found.Main;
  Object Action{{"title", describeFix(Said.Fix, IsCertain)}};
  if (Client.Fixes == FixForm::Command) {
    Action["command"] = ApplyFixCommand;
    Action["arguments"] = Array{workspaceEdit(Said.Fix)};
    return Action;
  }
  Action["kind"] = "quickfix";
  Action["diagnostics"] = Array{diagnostic(Found)};
  Action["edit"] = workspaceEdit(Said.Fix);
  if (Client.PreferredFixes)
    Action["isPreferred"] = IsCertain;
  return Action;
}

json::Value Presenter::codeActions(const std::string &File, Range Selected) {
  Array Actions;
  for (const Warning &Found : Files.warnings()) {
    // Anywhere on the warning's lines is near enough for a cursor.
    if (Found.Main.At.File != File ||
        rangeOf(Found.Main).end.line < Selected.start.line ||
        rangeOf(Found.Main).start.line > Selected.end.line)
      continue;
    for (const Remark &Said :
         concat<const Remark>(ArrayRef(Found.Main), Found.Notes))
      if (!Said.Fix.empty() && Files.fits(Said.Fix))
        Actions.push_back(codeAction(Found, Said));
  }
  return Actions;
}

json::Value Presenter::hover(const std::string &File, Position At) {
  size_t Offset = offsetOf(At, linesOf(File));
  std::vector<Hover> Around;
  copy_if(Files.hoversIn(File), std::back_inserter(Around),
          [&](const Hover &Text) {
            return Text.At.Offset <= Offset &&
                   Offset - Text.At.Offset < Text.At.Length;
          });
  if (Around.empty())
    return nullptr;
  Span Innermost = std::ranges::min(Around, {}, [](const Hover &Text) {
                     return Text.At.Length;
                   }).At;
  std::vector<std::string> Parts;
  for (const Hover &Text : Around)
    if (Text.At == Innermost)
      Parts.push_back(Text.Markdown);
  if (size_t Count = Parts.size(); Count > MostHoverParts) {
    Parts.resize(MostHoverParts);
    Parts.push_back("And " + utostr(Count - MostHoverParts) + " more.");
  }

  std::string Text = join(Parts, "\n\n");
  if (!Client.Markdown)
    Text = withoutFences(Text);
  return Object{
      {"contents", Object{{"kind", Client.Markdown ? "markdown" : "plaintext"},
                          {"value", validUtf8(Text)}}},
      {"range", toProtocol(linesOf(File).rangeOf(Innermost))}};
}

} // namespace cuda_warp::lsp
