#include "tools/lsp/Scheduler.h"
#include "llvm/Support/Threading.h"
#include <poll.h>

using namespace std::chrono;

namespace cuda_warp::lsp {

/// The pause after a keystroke grows with the work that it may save.
static constexpr Clock::duration ShortestPause = 40ms, LongestPause = 500ms;

void Task::invalidate(bool IsTyping) {
  if (Started && !Due)
    Process->cancel();
  IsCompleting = false;
  Due = Clock::now();
  if (IsTyping)
    *Due += std::clamp(LastRun / 4, ShortestPause, LongestPause);
}

static void record(Task &Ended, Answer Got) {
  // What a unit that failed used to read tells when to try again.
  if (!Got.Failure.empty() && Ended.Last)
    Got.Reads = std::move(Ended.Last->Reads);
  Ended.IsCompleting = Got.IsPartial;
  if (Got.IsPartial)
    Ended.Due = Clock::now() + LongestPause;
  Ended.Last = std::move(Got);
}

static void finish(Task &Ended) {
  Answer Got = Ended.Process->collect();
  Clock::time_point Started = *std::exchange(Ended.Started, std::nullopt);
  if (!Ended.Process->isAlive())
    Ended.Process.reset();
  for (const std::string &File : std::exchange(Ended.ChangedMeanwhile, {}))
    if (!Ended.Due && llvm::is_contained(Got.Reads, File))
      Ended.invalidate(/*IsTyping=*/true);
  if (Ended.Due)
    return;
  // The first run builds the preambles, so it says little of the next.
  if (Ended.Last && !Ended.IsCompleting)
    Ended.LastRun = Clock::now() - Started;
  record(Ended, std::move(Got));
}

static bool hasRoomFor(const Task &Waiting, const Tasks &All) {
  auto IsUrgent = [](const Task &Each) {
    return Each.IsShown && !Each.IsCompleting;
  };
  unsigned Running = llvm::count_if(All, [&](const auto &Entry) {
    return Entry.second.Started &&
           (IsUrgent(Entry.second) || !IsUrgent(Waiting));
  });
  return Running < (IsUrgent(Waiting)
                        ? llvm::hardware_concurrency().compute_thread_count()
                        : 1);
}

bool runTasks(
    Tasks &All,
    llvm::function_ref<llvm::Error(const std::string &, Task &)> Submit,
    int Input, std::optional<Clock::time_point> Deadline) {
  Clock::time_point Now = Clock::now();
  auto WakeAt = [&](Clock::time_point Time) {
    Deadline = std::min(Time, Deadline.value_or(Time));
  };
  for (auto &[File, Next] : All) {
    if (!Next.Due && !Next.Started && !Next.IsShown)
      Next.Process.reset();
    if (!Next.Due || Next.Started || !hasRoomFor(Next, All))
      continue;
    if (*Next.Due > Now) {
      WakeAt(*Next.Due);
      continue;
    }
    Next.Due.reset();
    if (llvm::Error Bad = Submit(File, Next)) {
      record(Next, {.Failure = toString(std::move(Bad))});
      WakeAt(Now);
    } else {
      Next.Started = Now;
    }
  }

  std::vector<pollfd> Sources{{Input, POLLIN}};
  std::vector<Task *> Running;
  for (Task &Busy : llvm::make_second_range(All))
    if (Busy.Started) {
      Sources.push_back({Busy.Process->descriptor(), POLLIN});
      Running.push_back(&Busy);
    }
  ::poll(
      Sources.data(), Sources.size(),
      Deadline
          ? std::max(0ms, ceil<milliseconds>(*Deadline - Clock::now())).count()
          : -1);
  // The editor goes first: its next message may make an answer stale.
  if (Sources[0].revents)
    return true;
  for (auto [Source, Busy] : llvm::zip(llvm::drop_begin(Sources), Running))
    if (Source.revents)
      finish(*Busy);
  return false;
}

} // namespace cuda_warp::lsp
