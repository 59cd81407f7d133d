// Code that could not be looked at: a cuda-warp-unanalyzed warning.

#ifndef CUDA_WARP_ANALYSIS_REPORT_GAP_H
#define CUDA_WARP_ANALYSIS_REPORT_GAP_H

#include "clang/Basic/SourceLocation.h"
#include <string>

namespace cuda_warp {

enum class GapKind : uint8_t {
  CompileError,
  InvalidDeclaration,
  DefinedElsewhere,
  HostPass,
  DefaultArchitecture,
  NeedsOtherArchitecture,
  NotInstantiated,
  BadInstantiation,
  /// These two are warnings only under the Strict option.
  NoLaunch,
  ShapeUnknown,

  StepBudget,
  CallDepthBudget,
  NestingBudget,
  LoopBudget,
  ConditionBudget,
  CallBudget,
  SiteBudget,

  UnstructuredGoto,
  ComputedGoto,
  NestedCase,
  UnknownStatement,
  IndirectCall,
  IndirectLaunch,
  BranchOutOfAsm,
  ReturnInAsm,
};

struct Gap {
  GapKind Kind = GapKind::CompileError;
  clang::SourceLocation CauseLoc;
  /// Clang's text for an error, or the name of an instruction.
  std::string Detail;
  /// Where the warning goes.
  clang::SourceLocation Loc;
  /// Empty when an error hides which kernel it is.
  std::string Kernel;

  bool isAboutArchitecture() const {
    return Kind == GapKind::NeedsOtherArchitecture ||
           Kind == GapKind::DefaultArchitecture;
  }
  /// Whether an error took code out of the AST.
  bool isLostCode() const {
    return Kind == GapKind::CompileError || Kind == GapKind::InvalidDeclaration;
  }
};

} // namespace cuda_warp

#endif
