// What each function can do, with all that it calls, read without running it.

#ifndef CUDA_WARP_ANALYSIS_INTERP_CALLGRAPH_H
#define CUDA_WARP_ANALYSIS_INTERP_CALLGRAPH_H

#include "analysis/interp/Models.h"
#include "analysis/source/HostPass.h"
#include "analysis/source/LostCode.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>

namespace cuda_warp {

/// The footprint is of this function and all that it can call.
struct FunctionInfo : Footprint {
  /// The definition, where there is one.
  const clang::FunctionDecl *Decl = nullptr;
  const clang::Stmt *Body = nullptr;
  std::unique_ptr<CallModel> Model;
  /// Why the body cannot be trusted.
  std::optional<Gap> Loss;
  /// Whether the host pass may call it with other template arguments.
  bool HasOtherArgumentsOnHost = false;

  unsigned OwnLaunches = 0;
  llvm::SmallVector<FunctionInfo *> Callees, Callers;

  /// Whether a run that skipped it could miss an operation.
  bool mustRun() const {
    return Operations.any() ||
           Effects & (LacksCode | CallsIndirectly | Exits | SharesRegisters);
  }
  /// Whether only its result matters.
  bool isPure() const { return !mustRun() && !(Effects & (Writes | Launches)); }
};

class CallGraph {
public:
  CallGraph(Models &Known, const LostCode &Lost, HostPass &OnHost)
      : Known(Known), Lost(Lost), OnHost(OnHost) {}

  const FunctionInfo &infoOf(const clang::FunctionDecl *Function);
  /// Reads code that lies outside any function, for the globals that it names.
  void addInitializer(const clang::Expr *Init) { footprintOf(Init); }
  /// Whether evaluating \p E has no effect but its value.
  bool isPure(const clang::Expr *E);
  unsigned effectsOf(const clang::Stmt *Loop);
  /// The operations that can run in \p Function if \p Condition is \p Side, and
  /// perhaps more.
  OperationSet operationsBehind(const clang::FunctionDecl *Function,
                                const clang::Expr *Condition, bool Side);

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
  /// Of a part of a body, in which a write to a local counts too.
  FunctionInfo footprintOf(const clang::Stmt *Part);
  void complete();

  Models &Known;
  const LostCode &Lost;
  HostPass &OnHost;
  std::deque<FunctionInfo> All;
  size_t Scanned = 0;
  llvm::DenseMap<const clang::FunctionDecl *, FunctionInfo *> Infos;
  llvm::DenseMap<const clang::Expr *, bool> Purity;
  llvm::DenseMap<const clang::Stmt *, unsigned> LoopEffects;
  llvm::DenseSet<const clang::VarDecl *> WrittenGlobals;
  llvm::DenseSet<const FunctionInfo *> AddressTaken;
};

bool isSharedVariable(const clang::VarDecl *Variable);
/// The destructor that ends an object of \p Type, unless it is trivial.
const clang::CXXDestructorDecl *destructorOf(clang::QualType Type);

} // namespace cuda_warp

#endif
