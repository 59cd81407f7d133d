// A message is a length and that many bytes. An empty one cancels a job.

#include "tools/lsp/Worker.h"
#include "tools/project/Workers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <cmath>
#include <csignal>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace cuda_warp::lsp {

/// Where a forked process finds the socket to its parent.
static constexpr int ToParent = STDERR_FILENO + 1;
/// As much as the command line gives a unit.
static constexpr rlim_t StackBytes = 64 << 20;

static void sendMessage(int Socket, StringRef Text) {
  size_t Size = Text.size();
  // A peer that has died shows at the next read.
  ::send(Socket, &Size, sizeof Size, MSG_NOSIGNAL);
  for (ssize_t Sent = 0; Sent >= 0 && !(Text = Text.substr(Sent)).empty();)
    Sent = ::send(Socket, Text.data(), Text.size(), MSG_NOSIGNAL);
}

static bool receiveBytes(int Socket, char *Into, size_t Size) {
  while (Size) {
    ssize_t Got = sys::RetryAfterSignal(-1, ::read, Socket, Into, Size);
    if (Got <= 0)
      return false;
    Into += Got;
    Size -= Got;
  }
  return true;
}

static std::optional<std::string> receiveMessage(int Socket) {
  size_t Size = 0;
  if (!receiveBytes(Socket, reinterpret_cast<char *>(&Size), sizeof Size))
    return std::nullopt;
  std::string Text(Size, '\0');
  if (!receiveBytes(Socket, Text.data(), Size))
    return std::nullopt;
  return Text;
}

/// Glibc has closefrom() only since 2.34.
static void closeAbove(int Last) {
  std::vector<int> Open;
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry("/proc/self/fd", Failed), End;
       !Failed && Entry != End; Entry.increment(Failed))
    if (int Number = 0;
        to_integer(sys::path::filename(Entry->path()), Number) && Number > Last)
      Open.push_back(Number);
  for_each(Open, ::close);
}

/// Runs \p Body in a process that dies with this one, and that holds none of
/// its descriptors but standard error.
static Expected<std::pair<pid_t, int>> spawn(function_ref<void()> Body) {
  int Ends[2];
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, Ends) != 0)
    return errorCodeToError(errnoAsErrorCode());
  pid_t Process = ::fork();
  if (Process == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    ::dup2(Ends[1], ToParent);
    closeAbove(ToParent);
    Body();
    ::_exit(0);
  }
  std::error_code Why = errnoAsErrorCode();
  ::close(Ends[1]);
  if (Process > 0)
    return std::pair(Process, Ends[0]);
  ::close(Ends[0]);
  return errorCodeToError(Why);
}

/// Ends a process, and says how it died if it was dead already.
static std::string reap(pid_t Process) {
  int Status = 0;
  ::kill(Process, SIGKILL);
  sys::RetryAfterSignal(-1, ::waitpid, Process, &Status, 0);
  if (!WIFSIGNALED(Status))
    return formatv("the parser quit with status {0}", WEXITSTATUS(Status));
  if (WTERMSIG(Status) == SIGALRM)
    return "it timed out; raise --timeout";
  return formatv("the analysis crashed ({0})", ::strsignal(WTERMSIG(Status)));
}

static std::string answerInChild(const Linter &Prepared, unsigned Seconds) {
  auto Child = spawn([&] {
    ::alarm(Seconds);
    useHugePages();
    sendMessage(ToParent, encode(Prepared.answer()));
  });
  if (!Child)
    return encode(Answer{.Failure = toString(Child.takeError())});
  auto [Process, FromChild] = *Child;

  pollfd Sources[] = {{ToParent, POLLIN}, {FromChild, POLLIN}};
  sys::RetryAfterSignal(-1, ::poll, &Sources[0], 2, -1);
  bool IsCancelled = Sources[0].revents;
  std::optional<std::string> Bytes =
      IsCancelled ? std::nullopt : receiveMessage(FromChild);
  ::close(FromChild);
  return Bytes.value_or(encode(Answer{.Failure = reap(Process)}));
}

static void serveJobs(std::vector<Unit> Units, const ServerOptions &Options) {
  rlimit Stack{};
  ::getrlimit(RLIMIT_STACK, &Stack);
  Stack.rlim_cur = std::clamp(StackBytes, Stack.rlim_cur, Stack.rlim_max);
  ::setrlimit(RLIMIT_STACK, &Stack);

  unsigned Seconds = std::min(std::ceil(Options.Timeout.count()), 1e9);
  Linter Lint(std::move(Units), Options);
  Lessons Learned;
  while (std::optional<std::string> Bytes = receiveMessage(ToParent)) {
    if (Bytes->empty())
      continue;
    ::alarm(Seconds);
    Job Next = *decode<Job>(*Bytes);
    Next.Learned = Learned;
    Lint.prepare(std::move(Next), [] {
      pollfd Parent{ToParent, POLLIN};
      return ::poll(&Parent, 1, 0) > 0;
    });
    ::alarm(0);
    // Building a preamble leaves a whole AST's worth of free memory.
    ::malloc_trim(0);
    std::string Reply = answerInChild(Lint, Seconds);
    sendMessage(ToParent, Reply);
    Answer Got = *decode<Answer>(Reply);
    Learned = Got.Learned;
    if (Got.Failure.empty() && !Got.IsPartial)
      Lint.note(Got);
  }
}

Expected<std::unique_ptr<Worker>> Worker::start(std::vector<Unit> Units,
                                                const ServerOptions &Options) {
  auto Started = spawn([&] { serveJobs(std::move(Units), Options); });
  if (!Started)
    return Started.takeError();
  return std::unique_ptr<Worker>(new Worker(Started->first, Started->second));
}

Worker::~Worker() {
  if (isAlive())
    reap(Process);
  ::close(Socket);
}

void Worker::submit(const Job &Asked) { sendMessage(Socket, encode(Asked)); }

void Worker::cancel() { sendMessage(Socket, ""); }

Answer Worker::collect() {
  if (std::optional<std::string> Bytes = receiveMessage(Socket))
    return *decode<Answer>(*Bytes);
  return {.Failure = reap(std::exchange(Process, 0))};
}

} // namespace cuda_warp::lsp
