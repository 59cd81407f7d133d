// What linting gives, as plain data that outlives the AST and can be stored.

#ifndef CUDA_WARP_TOOLS_UNIT_RESULT_H
#define CUDA_WARP_TOOLS_UNIT_RESULT_H

#include "analysis/report/Options.h"
#include <string>
#include <vector>

namespace cuda_warp {

/// Text in a file. Lines and columns count from 1, columns in bytes, and the
/// end is exclusive. A mere position has no length.
struct Span {
  /// Absolute; empty for what has no place.
  std::string File;
  unsigned Offset = 0, Length = 0;
  unsigned Line = 0, Column = 0, EndLine = 0, EndColumn = 0;

  auto operator<=>(const Span &) const = default;
};

struct TextEdit {
  Span Replaced;
  std::string Text;

  auto operator<=>(const TextEdit &) const = default;
};

/// A warning's own text, or one of its notes.
struct Remark {
  Span At;
  std::string Text;
  /// What is underlined.
  std::vector<Span> Ranges;
  /// Complete by itself, with any #include. On a note it is a guess at intent.
  std::vector<TextEdit> Fix;
};

/// What one role does on the way to a hang.
struct FlowStep {
  Span At;
  std::string Role, Action;
};

/// A diagnostic that NOLINT and the filters have let through.
struct Warning {
  std::string Check;
  /// Set by WarningsAsErrors.
  bool IsError = false;
  Remark Main;
  std::vector<Remark> Notes;
  /// What --explain draws, in lines; may be empty.
  std::string Picture;
  /// Void if another unit defines the kernel with this mangled name.
  std::string UnlessDefined;
  /// Void if it is absent under another architecture of the command.
  bool IsAboutArchitecture = false;
  /// Void if another unit judges the kernel that it is placed at.
  bool IsAboutIdleKernel = false;
  /// Whether it stands for a unit with no result.
  bool IsAboutWholeFile = false;
  /// Set by addFingerprints(), once the units have been merged.
  std::string Fingerprint;
  /// Code that decides who gets there, whether or not a note shows it.
  std::vector<Span> Causes;
  /// For a hang, in the order of time.
  std::vector<FlowStep> Flow;

  bool isUnanalyzed() const;
};

struct SiteResult {
  Span At;
  std::string Kernel, Operation;
  /// Such as "32x4x1"; empty when no launch gives one.
  std::string Shape;
  /// Tells apart the chains of calls that pass through one place.
  uint64_t PathHash = 0;
  SiteStatus Status = SiteStatus::Undecided;
  std::string Reason;
  /// Such as "0-31, 64".
  std::string Threads;
  bool ThreadsAreExact = false;
  unsigned Objects = 0;
};

struct OrderVerdict {
  Span At;
  std::string Kernel, MangledName;
  /// Empty when no launch gives one.
  std::string Shape;
  unsigned ClusterSize = 1;
  bool HasMbarriers = false;
  OrderStatus Status = OrderStatus::Undecided;
  std::string Details;
  bool IsAboutRaces = false;
};

/// Where units differ on a kernel, the last of these counts.
enum class KernelStatus : uint8_t {
  NotInstantiated,
  /// It lacks a launch or an architecture, which another unit may have.
  NotInThisUnit,
  Judged,
  NotJudged,
};

struct KernelResult {
  Span At;
  std::string Name, MangledName;
  bool IsExternallyVisible = false;
  std::string Arguments;
  KernelStatus Status = KernelStatus::Judged;
  /// The reason and the remedy, or else what was assumed.
  std::string Details;

  auto operator<=>(const KernelResult &) const = default;
};

struct LaunchResult {
  Span At;
  std::string Name, MangledName;
  LaunchShape Shape;
  bool KernelIsDefinedHere = false;

  auto operator<=>(const LaunchResult &) const = default;
};

/// An error of clang's that hid no kernel and no operation.
struct IgnoredError {
  Span At;
  std::string Text;

  auto operator<=>(const IgnoredError &) const = default;
};

struct LintResult {
  std::vector<Warning> Warnings;
  std::vector<SiteResult> Sites;
  std::vector<OrderVerdict> Orders;
  std::vector<KernelResult> Kernels;
  std::vector<LaunchResult> Launches;
  std::vector<IgnoredError> IgnoredErrors;
  bool CanIncludeHelpers = false;
  /// A hash of the kernels, if the parse had no error and spent its time on
  /// instantiating templates. Otherwise zero.
  uint64_t CostlyKernels = 0;

  /// Adds \p Other's entries; call normalize() after the last.
  void append(LintResult Other);
  /// Sorts every list by place and merges the entries that are the same.
  void normalize();
};

/// A cuda-warp-unanalyzed warning about a whole file.
Warning unanalyzedFile(std::string File, std::string Text);

} // namespace cuda_warp

#endif
