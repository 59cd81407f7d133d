#include "tools/project/Workers.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>
#include <cstring>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace cuda_warp {
namespace {

struct Worker {
  size_t Job = 0;
  pid_t Process = 0;
  int Pipe = -1;
  Clock::time_point Start = Clock::now();
  std::string Received;
};

[[noreturn]] void runChild(int Pipe, function_ref<std::string()> Work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  rlimit Stack{};
  getrlimit(RLIMIT_STACK, &Stack);
  Stack.rlim_cur =
      std::min(Stack.rlim_max, std::max<rlim_t>(Stack.rlim_cur, 64 << 20));
  setrlimit(RLIMIT_STACK, &Stack);
  useHugePages();
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Work();
  _exit(Out.has_error());
}

Expected<Worker> start(size_t Job, function_ref<std::string(size_t)> Work) {
  int Ends[2];
  if (pipe(Ends))
    return createStringError("no worker could start: " + sys::StrError());
  pid_t Process = fork();
  if (Process == 0)
    runChild(Ends[1], [&] { return Work(Job); });
  std::string Cause = sys::StrError();
  close(Ends[1]);
  if (Process > 0)
    return Worker{Job, Process, Ends[0]};
  close(Ends[0]);
  return createStringError("no worker could start: " + Cause);
}

/// False once the worker has closed its end.
bool receive(Worker &From) {
  char Chunk[1 << 16];
  ssize_t Size =
      sys::RetryAfterSignal(-1, read, From.Pipe, &Chunk[0], sizeof Chunk);
  From.Received.append(Chunk, std::max<ssize_t>(Size, 0));
  return Size > 0;
}

Expected<std::string> reap(Worker &Ended) {
  close(Ended.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Ended.Process, &Status, 0);
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGKILL)
    return createStringError(
        "its process was killed, perhaps for lack of memory; try a lower -j");
  if (WIFSIGNALED(Status))
    return createStringError(Twine("its process crashed (") +
                             strsignal(WTERMSIG(Status)) + ")");
  if (WEXITSTATUS(Status))
    return createStringError("its process failed with status " +
                             Twine(WEXITSTATUS(Status)));
  return std::move(Ended.Received);
}

Error stop(Worker &Late, WorkerLimits Limits) {
  kill(Late.Process, SIGKILL);
  consumeError(reap(Late).takeError());
  return createStringError("it timed out after %g s; --timeout sets the limit",
                           Limits.Time.count());
}

} // namespace

void useHugePages() {
  // Only the pages that are touched count as memory.
  constexpr int Reserve = std::numeric_limits<int>::max() / 2;
  constexpr int ProbeBytes = 6 << 20;
  mallopt(M_TOP_PAD, Reserve);
  mallopt(M_TRIM_THRESHOLD, -1);
  mallopt(M_MMAP_THRESHOLD, ProbeBytes + 1024);
  char *End = static_cast<char *>(sbrk(0));
  // This takes what the heap has left, and so makes it grow by the reserve.
  void *volatile Probe = safe_malloc(ProbeBytes);
  free(Probe);
  char *Start = End + offsetToAlignedAddr(End, Align(2 << 20));
  if (char *NewEnd = static_cast<char *>(sbrk(0)); NewEnd > Start)
    madvise(Start, NewEnd - Start, MADV_HUGEPAGE);
}

void runInWorkers(size_t Count, WorkerLimits Limits,
                  function_ref<std::string(size_t)> Work,
                  function_ref<void(size_t, Expected<std::string>)> Done) {
  auto SecondsLeft = [&](const Worker &Busy) {
    std::chrono::duration<double> Used = Clock::now() - Busy.Start;
    return (Limits.Time - Used).count();
  };
  // The oldest comes first.
  std::vector<Worker> Running;
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Limits.Parallel) {
      if (Expected<Worker> Started = start(Next, Work))
        Running.push_back(std::move(*Started));
      else
        Done(Next, Started.takeError());
      ++Next;
      continue;
    }
    auto Pipes = map_to_vector(Running, [](const Worker &Busy) {
      return pollfd{Busy.Pipe, POLLIN, 0};
    });
    poll(Pipes.data(), Pipes.size(),
         1 + 1000 * std::clamp(SecondsLeft(Running.front()), 0.0, 60.0));
    for (size_t I = Running.size(); I--;) {
      Worker &Busy = Running[I];
      if (Pipes[I].revents && !receive(Busy))
        Done(Busy.Job, reap(Busy));
      else if (!Pipes[I].revents && SecondsLeft(Busy) <= 0)
        Done(Busy.Job, stop(Busy, Limits));
      else
        continue;
      Running.erase(Running.begin() + I);
    }
  }
}

} // namespace cuda_warp
