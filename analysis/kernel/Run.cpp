#include "analysis/kernel/Run.h"

using namespace llvm;

namespace cuda_warp {

static Scenario withReading(Scenario Setting, LinearReading &Index) {
  Setting.Index = Index.changesAnything() ? &Index : nullptr;
  return Setting;
}

Run::Run(ParsedUnit &U, const Launch &L, Scenario Setting, bool ReadsXAsLinear,
         ArrayRef<Replacement> Replacements)
    : Index(ReadsXAsLinear, Replacements), M(U, withReading(Setting, Index)) {
  Evaluator(M).run(L.Kernel->Decl, argumentsOf(L, Setting.Shape), L.Aligned);
  if (!M.Conds.isExhausted())
    Sites = Judge(M.T, M.Log).run();
  if (!M.Conds.isExhausted())
    return;
  Sites.clear();
  if (M.Log.IsComplete)
    M.addGap({GapKind::ConditionBudget});
}

} // namespace cuda_warp
