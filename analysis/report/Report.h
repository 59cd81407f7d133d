// The result of analysing one unit, as data. Wording belongs to checks/.

#ifndef CUDA_WARP_ANALYSIS_REPORT_REPORT_H
#define CUDA_WARP_ANALYSIS_REPORT_REPORT_H

#include "analysis/contracts/Verdict.h"
#include "analysis/isa/Contract.h"
#include "analysis/report/Gap.h"
#include "analysis/report/Order.h"
#include "clang/Basic/SourceLocation.h"
#include <optional>
#include <string>
#include <vector>

namespace cuda_warp {

enum class CheckKind {
  Linear,
  Participation,
  Mask,
  Barrier,
  Bounds,
  Deadlock,
  Race,
  Lifetime,
  Unanalyzed
};

/// A block shape as far as the launch shows it. Zero is a run-time extent; all
/// zero is a shape that is not known at all.
struct LaunchShape {
  unsigned X = 0, Y = 0, Z = 0;

  bool isExact() const { return X && Y && Z; }
  bool isUnknown() const { return !X && !Y && !Z; }
  auto operator<=>(const LaunchShape &) const = default;
};

struct Edit {
  clang::CharSourceRange Range;
  std::string Text;
};

/// Edits under which the kernel was evaluated again and kept the contract.
struct Fix {
  std::vector<Edit> Edits;
  /// Adds the helpers' header, where the edits need it and the file lacks it.
  std::vector<Edit> Includes;
  /// False for a guess at intent, which only --fix-notes applies.
  bool IsCertain = true;
  ThreadSet ThreadsAfter;
};

/// A place in the source, with the name of what is called there.
struct NamedLocation {
  clang::SourceLocation Loc;
  std::string Name;
};

/// Where a block shape came from.
struct ShapeSource {
  enum Form : uint8_t {
    Launch,
    OtherUnit,
    Annotation,
    Option,
    Configured,
    /// With no launch in sight, the kernel itself states its block in these two
    /// ways, and suggests it in the next two.
    Assertion,
    Primitive,
    LaunchBounds,
    BarrierCounts,
    /// It says nothing, and the shape is an example of those that have a fault.
    AnyBlock,
  } Kind = Launch;
  clang::SourceLocation Loc;
  LaunchShape Given;
  /// The user's call that leads to a launch inside a library.
  clang::SourceLocation UserCall;

  bool isDeclared() const { return Kind != Launch && Kind != OtherUnit; }
  bool isFromKernel() const {
    return Kind == Assertion || Kind == Primitive || isAssumed();
  }
  bool isAssumed() const {
    return Kind == LaunchBounds || Kind == BarrierCounts || Kind == AnyBlock;
  }
};

/// An allowed input, and a block, for which a finding holds.
struct WitnessInput {
  /// Arguments such as "n", then counts in memory such as "sizes[0]".
  std::vector<std::pair<std::string, int64_t>> Numbers;
  std::array<int64_t, 3> Block{};
};

struct Finding {
  CheckKind Check = CheckKind::Linear;
  /// The anchor: the guard where there is one, and in the user's code.
  clang::SourceLocation Loc;
  /// The conditions that select the wrong threads, the main one first.
  std::vector<clang::SourceRange> Guards;
  /// Whether the threads arrive when the main guard is false.
  bool GuardIsNegated = false;
  std::string Operation;
  Contract Rule = Contract::None;
  /// The calls from the kernel down, and last the instruction itself.
  std::vector<NamedLocation> Path;
  Fault What;
  /// The other instruction involved, such as the mbarrier's init.
  clang::SourceLocation Related;
  /// The user's other conditions on the thread index that lie on the way, and
  /// where the mask gets its value.
  std::vector<clang::SourceRange> OuterGuards, MaskDefinitions;
  /// All else that decides who gets here, and so may have caused the fault.
  std::vector<clang::SourceRange> Context;
  /// The shape that was judged; it stands in for any run-time extent.
  BlockShape Shape;
  ShapeSource Source;
  std::optional<Fix> Repair;
  /// Absent if it holds for every input.
  std::optional<WitnessInput> Witness;
  /// Set for cuda-warp-deadlock, which has no use for What.
  std::optional<Deadlock> Hang;
  /// The same for cuda-warp-race and cuda-warp-lifetime.
  std::optional<PlacedHazard> Misuse;
};

/// An instruction, as reached through one chain of calls under one launch.
struct Site {
  std::string Kernel;
  std::string Operation;
  Contract Rule = Contract::None;
  /// The innermost place in the user's code, and the instruction itself.
  clang::SourceLocation Loc, OperationLoc;
  /// Every call on the way, from the kernel down.
  std::vector<clang::SourceRange> Calls;
  SiteStatus Status = SiteStatus::Undecided;
  /// Set if it is undecided.
  std::optional<Doubt> Reason;
  /// Absent when no launch gives one.
  std::optional<BlockShape> Shape;
  /// The threads that can arrive, over all executions. An election shows as
  /// its lowest lane.
  ThreadSet Threads;
  /// Whether the same threads arrive whenever any do.
  bool ThreadsAreExact = false;
  /// How many objects a once-per-object site acts on.
  unsigned Objects = 0;
};

/// A condition on the thread index, and the threads for which it holds.
struct GuardRecord {
  clang::SourceRange Range;
  BlockShape Shape;
  ThreadSet Threads;
};

struct KernelRecord {
  std::string Name, MangledName;
  clang::SourceLocation Loc;
  /// Whether other units can launch it.
  bool IsExternallyVisible = false;
  /// Such as "<float, 128>"; the parameters, if nothing instantiates it.
  std::string Arguments;
  /// Why it was not judged, under one of its launches or at all.
  std::optional<Gap> Obstacle;
  /// Set if its block was taken from the kernel itself.
  std::optional<ShapeSource> Assumed;
};

struct LaunchRecord {
  /// Empty when the launched kernel is a run-time value.
  std::string Name, MangledName;
  clang::SourceLocation Loc;
  LaunchShape Shape;
  bool KernelIsDefinedHere = false;
};

struct Report {
  std::vector<Finding> Findings;
  std::vector<Gap> Gaps;
  std::vector<Site> Sites;
  std::vector<GuardRecord> Guards;
  std::vector<OrderRecord> Orders;
  /// The compile errors that may have hidden a kernel, a launch or part of one.
  std::vector<clang::SourceLocation> HarmfulErrors;
  /// The kernels that the unit defines or instantiates, and the user's kernel
  /// templates that it does not.
  std::vector<KernelRecord> Kernels;
  std::vector<LaunchRecord> Launches;
  /// Whether a fix can include <cuda_warp/linear.cuh> in this unit.
  bool CanIncludeHelpers = false;
};

} // namespace cuda_warp

#endif
