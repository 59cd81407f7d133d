// Section numbers are those of the OASIS standard, SARIF 2.1.0.

#include "checks/Registry.h"
#include "tools/formats/Formats.h"
#include "tools/formats/LineIndex.h"
#include "tools/formats/Repository.h"
#include "tools/formats/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace cuda_warp {
namespace {

constexpr StringLiteral RootId = "SRCROOT";

/// The pages of docs/checks, by the name of their check.
const std::map<StringRef, StringRef> CheckPages = {
#include "CheckPages.inc"
};

/// A brace would start a placeholder (3.11.5), and "f[i](2)" would be a link
/// (3.11.6).
Object message(StringRef Text) {
  std::string Plain;
  for (char C : validUtf8(Text)) {
    if (C == '{' || C == '}')
      Plain += C;
    else if (C == '(' && Plain.ends_with(']'))
      Plain += ' ';
    Plain += C;
  }
  return Object{{"text", std::move(Plain)}};
}

std::string encodePath(StringRef Path) {
  std::string Encoded;
  for (char C : Path)
    Encoded += isAlnum(C) || StringRef("-._~/").contains(C)
                   ? std::string(1, C)
                   : "%" + toHex(StringRef(&C, 1));
  return Encoded;
}

Object region(TextRange Text) {
  return Object{{"startLine", Text.Begin.Line + 1},
                {"startColumn", Text.Begin.Column + 1},
                {"endLine", Text.End.Line + 1},
                {"endColumn", Text.End.Column + 1}};
}

Array rules() {
  Array Rules;
  for (const CheckInfo &Check : allChecks()) {
    Object Help{{"text", Check.Summary}};
    if (auto Page = CheckPages.find(Check.Name); Page != CheckPages.end())
      Help["markdown"] = Page->second;
    Rules.push_back(
        Object{{"id", Check.Name},
               {"shortDescription", message(Check.Summary)},
               {"fullDescription", message(Check.Summary)},
               {"help", std::move(Help)},
               {"defaultConfiguration", Object{{"level", "warning"}}}});
  }
  return Rules;
}

class ResultWriter {
public:
  explicit ResultWriter(StringRef Root) : Root(Root) {}

  Object result(const Warning &Found) {
    Array Related, Fixes;
    if (!Found.Main.Fix.empty())
      Fixes.push_back(fix(Found.Main.Fix, /*IsCertain=*/true));
    for (const Remark &Note : Found.Notes) {
      Object Place = location(Note.At.File.empty() ? Found.Main : Note);
      Place["id"] = Related.size() + 1;
      Place["message"] = message(Note.Text);
      Related.push_back(std::move(Place));
      if (!Note.Fix.empty())
        Fixes.push_back(fix(Note.Fix, /*IsCertain=*/false));
    }
    Object Result{
        {"ruleId", Found.Check},
        {"level", Found.IsError ? "error" : "warning"},
        {"message", message(Found.Main.Text)},
        {"locations", Array{location(Found.Main)}},
        {"relatedLocations", std::move(Related)},
        {"fixes", std::move(Fixes)},
        {"partialFingerprints", Object{{"cudaWarp/v1", Found.Fingerprint}}}};
    if (!Found.Flow.empty())
      Result["codeFlows"] = Array{codeFlow(Found)};
    return Result;
  }

private:
  /// A thread flow for each role, merged by their execution order (3.38.11).
  Object codeFlow(const Warning &Found) {
    std::map<StringRef, Array> ByRole;
    for (auto [Time, Row] : enumerate(Found.Flow)) {
      Object Place = location({Row.At.File.empty() ? Found.Main.At : Row.At});
      Place["message"] = message(Row.Action);
      ByRole[Row.Role].push_back(
          Object{{"location", std::move(Place)}, {"executionOrder", Time}});
    }
    Array Threads;
    for (auto &[Role, Steps] : ByRole)
      Threads.push_back(
          Object{{"id", Role.str()}, {"locations", std::move(Steps)}});
    return Object{{"threadFlows", std::move(Threads)}};
  }

  const LineIndex &linesOf(const std::string &File) {
    auto Found = Files.find(File);
    if (Found == Files.end())
      Found = Files.emplace(File, LineIndex::ofFile(File)).first;
    return Found->second;
  }

  Object artifact(StringRef File) const {
    if (std::optional<std::string> Path = pathBelow(Root, File))
      return Object{{"uri", encodePath(*Path)}, {"uriBaseId", RootId}};
    return Object{{"uri", "file://" + encodePath(File)}};
  }

  Object location(const Remark &Said) {
    return Object{
        {"physicalLocation",
         Object{{"artifactLocation", artifact(Said.At.File)},
                {"region", region(linesOf(Said.At.File).rangeOf(Said))}}}};
  }

  Object fix(ArrayRef<TextEdit> Edits, bool IsCertain) {
    std::map<std::string, Array> ByFile;
    for (const TextEdit &Change : Edits)
      ByFile[Change.Replaced.File].push_back(Object{
          {"deletedRegion",
           region(linesOf(Change.Replaced.File).rangeOf(Change.Replaced))},
          {"insertedContent", Object{{"text", validUtf8(Change.Text)}}}});
    Array Changes;
    for (auto &[File, Replacements] : ByFile)
      Changes.push_back(Object{{"artifactLocation", artifact(File)},
                               {"replacements", std::move(Replacements)}});
    return Object{{"description", message(describeFix(Edits, IsCertain))},
                  {"artifactChanges", std::move(Changes)}};
  }

  StringRef Root;
  std::map<std::string, LineIndex> Files;
};

} // namespace

void writeSarif(ArrayRef<Warning> Warnings, raw_ostream &Out) {
  std::string Root = repositoryRoot();
  ResultWriter Writer(Root);
  Array Results;
  for (const Warning &Found : Warnings)
    Results.push_back(Writer.result(Found));

  std::string RootUri =
      "file://" + encodePath(StringRef(Root).rtrim('/')) + "/";
  Object Run{{"tool", Object{{"driver", Object{{"name", "cuda-warp-lint"},
                                               {"version", CUDA_WARP_VERSION},
                                               {"rules", rules()}}}}},
             {"originalUriBaseIds", Object{{RootId, Object{{"uri", RootUri}}}}},
             {"columnKind", "utf16CodeUnits"},
             {"results", std::move(Results)}};
  json::OStream(Out, /*IndentSize=*/2)
      .value(
          Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                             "errata01/os/schemas/sarif-schema-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Array{std::move(Run)}}});
  Out << '\n';
}

} // namespace cuda_warp
