// Decides when each unit is analysed: after a pause in the typing, a few at a
// time, and never to the end once its text has changed again.

#ifndef CUDA_WARP_TOOLS_LSP_SCHEDULER_H
#define CUDA_WARP_TOOLS_LSP_SCHEDULER_H

#include "tools/lsp/Job.h"
#include "tools/lsp/Worker.h"
#include "llvm/ADT/StringSet.h"
#include <chrono>

namespace cuda_warp::lsp {

using Clock = std::chrono::steady_clock;

/// The analysis of one unit, kept up to date.
struct Task {
  /// False for a unit that only lends its launches: it runs when nothing else
  /// does, and keeps no worker.
  bool IsShown = true;
  std::optional<Answer> Last;
  /// What the latest run was given.
  std::vector<LaunchResult> Launches;
  /// Its kernels that lack a launch or a body, and the units that name them.
  std::optional<llvm::StringSet<>> LooseEnds;
  std::set<std::string> Linked;

  std::unique_ptr<Worker> Process;
  /// The commands that the worker was started with.
  std::vector<std::string> Commands;
  std::optional<Clock::time_point> Due, Started;
  Clock::duration LastRun{};
  /// Files that changed during this run, which may turn out to read them.
  std::set<std::string> ChangedMeanwhile;

  /// Set while the text is that of a partial answer: the other architectures
  /// are due or under way.
  bool IsCompleting = false;

  bool isFresh() const { return IsCompleting || (!Due && !Started); }
  bool reads(const std::string &File) const {
    return Last && llvm::is_contained(Last->Reads, File);
  }
  bool isKnownNotToRead(const std::string &File) const {
    return isFresh() && !IsCompleting && Last && Last->Failure.empty() &&
           !reads(File);
  }
  /// Asks for a new run, and drops the current one.
  void invalidate(bool IsTyping);
};

/// By the unit's main file.
using Tasks = std::map<std::string, Task>;

/// Starts the tasks that are due, through \p Submit, and waits until a task
/// ends, \p Deadline passes or \p Input is readable. True in the last case.
bool runTasks(
    Tasks &All,
    llvm::function_ref<llvm::Error(const std::string &, Task &)> Submit,
    int Input, std::optional<Clock::time_point> Deadline);

} // namespace cuda_warp::lsp

#endif
