// What each function can do, with all that it calls, read without running it.

#ifndef CUDA_WARP_ANALYSIS_INTERP_CALLGRAPH_H
#define CUDA_WARP_ANALYSIS_INTERP_CALLGRAPH_H

#include "analysis/Damage.h"
#include "analysis/contracts/Operations.h"
#include "analysis/models/Intrinsics.h"
#include "analysis/models/PtxParser.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>

namespace cuda_warp {

enum Effect : unsigned {
  /// Writes something other than its own locals.
  Writes = 1,
  /// May give different threads different results for equal arguments.
  Varies = 2,
  ReadsX = 4,
  NamesShared = 8,
  /// Has code that the AST lacks.
  IsDamaged = 16,
  CallsIndirectly = 32,
  Launches = 64,
  Exits = 128,
  CallsUnseenCode = 256,
};

struct FunctionInfo {
  /// The definition, where there is one.
  const clang::FunctionDecl *Decl;
  const clang::Stmt *Body = nullptr;
  /// These stand for the body, if either is set.
  const Operation *Wrapper = nullptr;
  Intrinsic Model;
  /// Why the body cannot be trusted.
  std::optional<Gap> Damage;

  /// Of this function and all that it can call.
  OperationSet Operations = 0;
  unsigned Effects = 0;
  unsigned OwnLaunches = 0;
  llvm::SmallVector<FunctionInfo *> Callees, Callers;

  /// Whether a run that skipped it could miss an operation.
  bool mustRun() const {
    return Operations || Effects & (IsDamaged | CallsIndirectly | Exits);
  }
  /// Whether only its result matters.
  bool isPure() const { return !mustRun() && !(Effects & (Writes | Launches)); }
};

class CallGraph {
public:
  CallGraph(const AnalysisOptions &Options, const DamageMap &Damage)
      : Options(Options), Damage(Damage) {}

  const FunctionInfo &infoOf(const clang::FunctionDecl *Function);
  /// Whether evaluating \p E has no effect but its value.
  bool isPure(const clang::Expr *E);
  /// The operations that can run in \p Function if \p Condition is \p Side, and
  /// perhaps more.
  OperationSet operationsBehind(const clang::FunctionDecl *Function,
                                const clang::Expr *Condition, bool Side);
  const std::vector<PtxStatement> &ptxOf(const clang::GCCAsmStmt *Asm);

  /// These three speak of the functions that have been asked about so far.
  const std::deque<FunctionInfo> &functions() const { return All; }
  bool mayBeWritten(const clang::VarDecl *Global) const {
    return WrittenGlobals.contains(Global->getCanonicalDecl());
  }
  /// Whether an unresolved call could lead to an operation.
  bool hasIndirectOperations() const;

private:
  friend class BodyScanner;

  FunctionInfo &node(const clang::FunctionDecl *Function);
  void complete();

  const AnalysisOptions &Options;
  const DamageMap &Damage;
  std::deque<FunctionInfo> All;
  size_t Scanned = 0;
  llvm::DenseMap<const clang::FunctionDecl *, FunctionInfo *> Infos;
  llvm::DenseMap<const clang::Expr *, bool> Purity;
  std::unordered_map<const clang::GCCAsmStmt *, std::vector<PtxStatement>> Ptx;
  llvm::DenseSet<const clang::VarDecl *> WrittenGlobals;
  llvm::DenseSet<const FunctionInfo *> AddressTaken;
  std::deque<Operation> Wrappers;
};

bool isSharedVariable(const clang::VarDecl *Variable);
/// The destructor that ends an object of \p Type, unless it is trivial.
const clang::CXXDestructorDecl *destructorOf(clang::QualType Type);

} // namespace cuda_warp

#endif
