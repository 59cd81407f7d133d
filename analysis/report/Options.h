// What the analysis of a unit is told from outside its AST.

#ifndef CUDA_WARP_ANALYSIS_REPORT_OPTIONS_H
#define CUDA_WARP_ANALYSIS_REPORT_OPTIONS_H

#include "analysis/report/Report.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace cuda_warp {

/// A block shape for kernels that are launched where no unit shows it.
struct DeclaredShape {
  /// Matches the kernel's name, with or without its namespaces; may hold '*'.
  std::string KernelPattern;
  BlockShape Shape;
};

/// An entry of the Instantiations option.
struct ConfiguredKernel {
  /// With template arguments it names one kernel, and otherwise is a pattern.
  std::string Name;
  /// "block", "cluster", "grid" or a parameter, each with a sum of products of
  /// numbers and template parameters. A shape has up to three, between commas.
  std::vector<std::pair<std::string, std::string>> Settings;
};

/// A function of the user's that stands for an instruction.
struct DeclaredWrapper {
  std::string FunctionPattern;
  Contract Rule;
};

/// A launch, in another unit, of a kernel that this unit defines.
struct ExternalLaunch {
  std::string MangledName;
  LaunchShape Shape;
  std::string File;
  unsigned Line = 0, Column = 0;
};

struct AnalysisOptions {
  std::vector<DeclaredShape> Shapes;
  std::vector<ConfiguredKernel> Instantiations;
  std::vector<DeclaredWrapper> Wrappers;
  std::vector<ExternalLaunch> ExternalLaunches;
  /// Set by a driver that matches Report::Launches with other units' kernels
  /// itself, so that a kernel which is only declared here is no gap.
  bool LinksUnits = false;
  /// Set when a fix has to compile in units that lack the helpers' header.
  bool AvoidsHelpers = false;
  /// Whether every kernel that was not judged is a gap.
  bool IsStrict = false;
  /// Evaluation steps for one kernel under one launch.
  uint64_t StepBudget = 10'000'000;
  /// Whether cuda-warp-race or cuda-warp-lifetime is on.
  bool FindsHazards = true;
  /// Whether each also reports what breaks only the letter of the ISA.
  bool IsPedanticOnRaces = false, IsPedanticOnLifetimes = false;
};

/// What only the preprocessor and the parser saw of a unit.
struct ParseFacts {
  struct Error {
    clang::SourceLocation Loc;
    std::string Message;
    /// Whether the rest of the unit may be missing, as after a missing header
    /// or an unclosed brace.
    bool IsFatal = false;
    /// Where the templates that hold the error were instantiated from.
    std::vector<clang::SourceLocation> InstantiatedAt;
  };
  std::vector<Error> Errors;
  /// Text that a conditional directive left out.
  std::vector<clang::SourceRange> SkippedRanges;
  /// Knows how each macro was defined at each place.
  clang::Preprocessor *Macros = nullptr;
  /// Whether the unit can include <cuda_warp/linear.cuh>.
  bool CanIncludeHelpers = false;
};

/// A variable annotated with this lives in shared memory, and a kernel
/// annotated with the next one and three integers has that block shape.
constexpr llvm::StringLiteral SharedAnnotation = "cuda_warp_shared";
constexpr llvm::StringLiteral ShapeAnnotation = "cuda_warp_block_shape";

} // namespace cuda_warp

#endif
