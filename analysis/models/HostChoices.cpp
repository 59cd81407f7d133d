#include "analysis/models/HostChoices.h"
#include "analysis/interp/Layout.h"
#include "analysis/interp/Machine.h"
#include "analysis/source/Names.h"

using namespace clang;

namespace cuda_warp {

namespace {

/// Reads an option into a variable that holds its default. A witness may give
/// any option, so it makes a benchmark's large sizes small.
class CommandLineOption : public CallModel {
public:
  CommandLineOption() { KeepsBody = true; }

  Value evaluate(Machine &M, const Call &C,
                 CallEvaluator &Evaluator) const override {
    Value Result = Evaluator.follow(C);
    if (!M.Host || !M.Setting.WantsNumbers || C.Arguments.size() < 2 ||
        !C.Callee.Decl->getParamDecl(1)->getType()->isReferenceType())
      return Result;
    QualType Type =
        C.Callee.Decl->getParamDecl(1)->getType().getNonReferenceType();
    if (!Type->isIntegerType())
      return Result;

    Place Option{C.Arguments[1], Layout(M.U.Context).bitsOf(Type)};
    const Term *Default = M.T.within(M.Mem.load(Option).T, M.Active);
    if (const auto *Unset = dyn_cast<Opaque>(Default);
        Unset && Unset->Source.Kind == Definition::Unresolved &&
        Unset->Source.Operands.empty() &&
        Unset->Why == Imprecision::RunTimeValue)
      M.Mem.store(Option, M.V.constant(0));
    if (std::optional<int64_t> Size = constantOf(Default);
        Size > SmallSize && *Size % SmallSize == 0) {
      M.Mem.store(Option, M.V.constant(SmallSize));
      M.HasShrunkSizes = true;
    }
    return Result;
  }

private:
  static constexpr int64_t SmallSize = 1'024;
};

/// The runtime picks a block size. The kernel has to work with any, so a
/// witness takes a common one.
class SuggestedBlockSize : public CallModel {
public:
  SuggestedBlockSize() { KeepsBody = true; }

  Value evaluate(Machine &M, const Call &C,
                 CallEvaluator &Evaluator) const override {
    enum { Grid, Block, Limit = 4 };
    std::optional<int64_t> Most = C.Arguments.size() > Limit
                                      ? constantOf(C.Arguments[Limit].T)
                                      : std::nullopt;
    if (!M.Host || !M.Setting.WantsNumbers || !Most)
      return Evaluator.follow(C);
    M.Mem.store({C.Arguments[Grid], 32}, M.V.constant(Blocks));
    M.Mem.store({C.Arguments[Block], 32},
                M.V.constant(*Most ? std::min(*Most, Threads) : Threads));
    return M.V.constant(0);
  }

private:
  static constexpr int64_t Blocks = 132, Threads = 256;
};

} // namespace

std::unique_ptr<CallModel> modelOfHostChoice(const FunctionDecl *Function) {
  StringRef Name = Function->getIdentifier() ? Function->getName() : "";
  if (Name == "cudaOccupancyMaxPotentialBlockSize")
    return std::make_unique<SuggestedBlockSize>();
  if (Name == "get_cmd_line_argument" && topNamespaceOf(Function) == "cutlass")
    return std::make_unique<CommandLineOption>();
  return nullptr;
}

} // namespace cuda_warp
