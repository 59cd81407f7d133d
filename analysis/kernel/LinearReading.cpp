#include "analysis/kernel/LinearReading.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace cuda_warp {

static bool isMisread(const Value &V) {
  return V.SecondReading || V.From & Misread;
}

static unsigned valueOfForm(IndexForm Form, unsigned Id) {
  switch (Form) {
  case IndexForm::ThreadId:
    return Id;
  case IndexForm::WarpId:
    return Id / WarpSize;
  case IndexForm::LaneId:
    return Id % WarpSize;
  case IndexForm::WarpgroupId:
    return Id / WarpgroupSize;
  case IndexForm::IsFirstThread:
    return Id == 0;
  case IndexForm::IsFirstWarp:
    return Id < WarpSize;
  case IndexForm::IsFirstLane:
    return Id % WarpSize == 0;
  }
  llvm_unreachable("every form has a value");
}

LinearReading::LinearReading(bool IsLinear, ArrayRef<Replacement> Replacements)
    : IsLinear(IsLinear) {
  for (auto [Range, Form] : Replacements)
    Replaced.try_emplace({Range.getBegin(), Range.getEnd()}, Form);
}

const Term *LinearReading::indexOf(Terms &T, IndexForm Form) {
  const Term *&Index = Indices[size_t(Form)];
  if (!Index)
    Index = T.perThread([&](unsigned Id) { return valueOfForm(Form, Id); });
  return Index;
}

Value LinearReading::threadX(Machine &M, Value Real) {
  if (IsLinear)
    Values::setSecondReading(Real, indexOf(M.T, IndexForm::ThreadId));
  return Real;
}

Value LinearReading::valueOf(Machine &M, const Expr *E, const Value &Real) {
  bool IsChanged = Real.From & FromX && isMisread(Real);
  if ((Replaced.empty() && !IsChanged) || !E->isPRValue() ||
      !E->getType()->isIntegerType())
    return Real;
  // An edit also replaces the evaluations that have nothing to do with x.
  if (!Replaced.empty())
    if (auto Found = Replaced.find({E->getBeginLoc(), E->getEndLoc()});
        Found != Replaced.end())
      return {indexOf(M.T, Found->second), FromLane};
  if (!IsChanged)
    return Real;

  const Term *Reading = Real.asTested().T;
  unsigned Forms = 0;
  for (unsigned Form = 0; Form < IndexForms; ++Form)
    if (!constantOf(Reading) && Reading == indexOf(M.T, IndexForm(Form)))
      Forms |= 1u << Form;
  // In a block of one warp, the lane is also the thread.
  if (Real.From & LaneOfX && Forms >> unsigned(IndexForm::LaneId) & 1)
    Forms = 1u << unsigned(IndexForm::LaneId);
  Changed.try_emplace(E, Forms).first->second &= Forms;
  return Real;
}

bool hasMisreadOperand(const Event &E) {
  const auto *Exchange = E.as<WarpExchange>();
  return llvm::any_of(E.subjects(), isMisread) ||
         (Exchange && isMisread(Exchange->SourceThreads));
}

bool takesLaneFromX(const Event &E) {
  const auto *Exchange = E.as<WarpExchange>();
  return Exchange && Exchange->SourceThreads.From & LaneOfX;
}

std::optional<Fault> misreadSourceLane(const Event &E, Terms &T,
                                       Judge &Outcomes) {
  if (!takesLaneFromX(E))
    return std::nullopt;
  const Value &Source = E.as<WarpExchange>()->SourceThreads;
  ThreadSet Astray = T.Conds.possible(
      T.compare(Relation::NE, Source.T, Source.asTested().T, Word));
  Verdict Result =
      Outcomes.overOutcomes(E.Active, Never, [&](const Arrivals &A, Cond) {
        return A.always(
                   [&](const ThreadSet &S) { return S.intersects(Astray); })
                   ? Verdict::broken({FaultKind::SourceLaneFromX, A.example(),
                                      A.example() & Astray})
                   : Verdict::open();
      });
  return Result.isFaulty() ? std::optional(Result.What) : std::nullopt;
}

} // namespace cuda_warp
