// Prints the analysis of a unit as one JSON object a line, thread sets and all.

#include "analysis/Analyze.h"
#include "checks/Wording.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Lex/Lexer.h"
#include "clang/Tooling/CommonOptionsParser.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/JSON.h"

using namespace clang;
using namespace cuda_warp;
namespace json = llvm::json;

namespace {

std::string asHex(const ThreadSet &Threads) {
  std::string Digits;
  for (unsigned Warp = MaxWarps; Warp-- > 0;)
    Digits += llvm::utohexstr(Threads.lanesOf(Warp), true, 8);
  return Digits;
}

class Printer {
public:
  explicit Printer(const ASTContext &Context) : Context(Context) {}

  void print(const Site &S) const {
    emit("site", S.Calls.empty() ? S.Loc : S.Calls.front().getBegin(),
         json::Object{{"operation", S.Operation},
                      {"status", describe(S.Status)},
                      {"reason", S.Reason ? describe(*S.Reason) : ""},
                      {"threads", asHex(S.Threads)},
                      {"exact", S.ThreadsAreExact}});
  }

  void print(const Finding &F) const {
    json::Object Fields{{"operation", F.Operation},
                        {"nobody", F.What.Kind == FaultKind::NoThread},
                        {"threads", asHex(F.What.Threads)},
                        {"at_least", F.What.MoreMayArrive}};
    if (F.Witness) {
      json::Object Numbers;
      for (const auto &[Name, Number] : F.Witness->Numbers)
        Numbers[Name] = Number;
      Fields["witness"] = json::Object{{"numbers", std::move(Numbers)},
                                       {"block", F.Witness->Block[0]}};
    }
    if (F.Repair) {
      json::Array Edits;
      for (const Edit &E : F.Repair->Edits) {
        CharSourceRange Range = Lexer::makeFileCharRange(
            E.Range, Context.getSourceManager(), Context.getLangOpts());
        Edits.push_back(json::Object{{"begin", offsetOf(Range.getBegin())},
                                     {"end", offsetOf(Range.getEnd())},
                                     {"text", E.Text}});
      }
      Fields["edits"] = std::move(Edits);
    }
    emit("finding", F.Path.empty() ? F.Loc : F.Path.front().Loc,
         std::move(Fields));
  }

  void print(const Gap &G) const {
    emit("gap", G.Loc, json::Object{{"reason", describe(G).Warning}});
  }

private:
  /// -1 outside the main file.
  int64_t offsetOf(SourceLocation Loc) const {
    const SourceManager &Sources = Context.getSourceManager();
    auto [File, Offset] = Sources.getDecomposedExpansionLoc(Loc);
    return File == Sources.getMainFileID() ? int64_t(Offset) : -1;
  }

  void emit(StringRef Kind, SourceLocation Loc, json::Object Fields) const {
    Fields["is"] = Kind;
    Fields["offset"] = offsetOf(Loc);
    llvm::outs() << json::Value(std::move(Fields)) << '\n';
  }

  const ASTContext &Context;
};

} // namespace

int main(int argc, const char **argv) {
  llvm::cl::OptionCategory Category("probe options");
  llvm::cl::opt<bool> Helpers(
      "helpers", llvm::cl::desc("Let fixes call <cuda_warp/linear.cuh>"),
      llvm::cl::cat(Category));
  auto Parser = tooling::CommonOptionsParser::create(argc, argv, Category);
  if (!Parser) {
    llvm::errs() << Parser.takeError();
    return 2;
  }

  tooling::ClangTool Tool(Parser->getCompilations(),
                          Parser->getSourcePathList());
  Tool.appendArgumentsAdjuster(
      tooling::getInsertArgumentAdjuster("-resource-dir=" RESOURCE_DIR));
  std::vector<std::unique_ptr<ASTUnit>> Units;
  if (Tool.buildASTs(Units) || Units[0]->getDiagnostics().hasErrorOccurred())
    return 2;

  ASTContext &Context = Units[0]->getASTContext();
  Report Result = analyzeUnit(Context, {.FindsHazards = false},
                              {.CanIncludeHelpers = Helpers});
  Printer Out(Context);
  for (const Site &S : Result.Sites)
    Out.print(S);
  // These kernels are not written to end. Hangs have an oracle of their own.
  for (const Finding &F : Result.Findings)
    if (!F.Hang)
      Out.print(F);
  for (const Gap &G : Result.Gaps)
    Out.print(G);
}
