#include "checks/OrderWording.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_warp {

using llvm::formatv;

/// Further waits are the same story in other blocks.
static constexpr size_t MostWaits = 5;

static std::string nameOf(const PlacedParty &Who, const Deadlock &Hang) {
  bool AreWarps = Who.Threads == Who.Threads.roundedUpTo(WarpSize);
  ThreadSet Numbers;
  for (unsigned Thread : Who.Threads)
    Numbers.insert(AreWarps ? Thread / WarpSize : Thread);
  std::string Name = formatv("{0}{1} {2}", AreWarps ? "warp" : "thread",
                             Numbers.size() > 1 ? "s" : "", Numbers.str());
  return Hang.HasSeveralBlocks
             ? formatv("{0} of block {1}", Name, Who.Block).str()
             : Name;
}

/// The name, and \p Verb with the ending that suits it.
static std::string subject(const PlacedParty &Who, const Deadlock &Hang,
                           StringRef Verb) {
  std::string Name = nameOf(Who, Hang);
  bool IsPlural = StringRef(Name).split(' ').first.ends_with("s");
  return formatv("{0} {1}{2}", Name, Verb, IsPlural ? "" : "s");
}

/// As the threads of \p Block would call it.
static std::string nameOf(const BarrierName &Name, unsigned Block) {
  switch (Name.At.Kind) {
  case Barrier::Mbarrier: {
    std::string Own = Name.Variable.empty() ? "an mbarrier"
                      : Name.Offset
                          ? formatv("the mbarrier at byte {0} of '{1}'",
                                    Name.Offset, Name.Variable)
                                .str()
                          : "'" + Name.Variable + "'";
    return Name.At.Block == Block
               ? Own
               : formatv("{0} in block {1}", Own, Name.At.Block).str();
  }
  case Barrier::Named:
    return formatv("barrier {0}", Name.At.Number);
  case Barrier::Cluster:
    return "the cluster's barrier";
  case Barrier::Grid:
    return "the grid's barrier";
  case Barrier::Pair:
    return "the pair's tensor memory";
  case Barrier::Warpgroup:
    return "the warpgroup's wgmma";
  case Barrier::RegisterPool:
    return "the block's registers";
  case Barrier::TensorMemory:
    return "tensor memory";
  }
  llvm_unreachable("every barrier has its name");
}

static std::string lackOf(const MbarrierState &State) {
  std::string Arrivals = formatv("{0} of {1}", State.Count - State.Pending,
                                 counted(State.Count, "arrival"));
  if (State.HasUnknownBytes || State.AnnouncedBytes == State.DeliveredBytes)
    return Arrivals;
  return formatv("{0}, and {1} of the {2} that it expects", Arrivals,
                 State.DeliveredBytes, counted(State.AnnouncedBytes, "byte"));
}

/// Completes "they wait forever ...".
static std::string objectOf(const BlockedWait &Wait) {
  const auto &[At, State, Needed, Present] = Wait.Lack;
  std::string Name = nameOf(Wait.Name, Wait.Waiters.Block);
  switch (At.Kind) {
  case Barrier::Mbarrier:
    if (!State.IsInitialized)
      return formatv("for {0}, which is not initialised", Name);
    return formatv("for phase {0} of {1}, which has {2}", State.Phase, Name,
                   lackOf(State));
  case Barrier::Grid:
    return formatv("at {0}, which other blocks never reach", Name);
  case Barrier::Pair:
    return "for a warp of the pair's other block to allocate or free tensor "
           "memory too";
  case Barrier::RegisterPool:
    return formatv(
        "for {0} registers a thread, with only {1} left in the block's pool",
        Needed, Present);
  case Barrier::TensorMemory:
    return formatv("for {0} columns of tensor memory, with only {1} free",
                   Needed, Present);
  default:
    return formatv("at {0}, which has {1} of {2}", Name, Present,
                   counted(Needed, "thread"));
  }
}

static std::string describe(ArrayRef<std::pair<std::string, int64_t>> Numbers) {
  SmallVector<std::string> Parts;
  for (const auto &[Name, Number] : Numbers)
    Parts.push_back(
        Name.empty() ? formatv("{0} for the data that it tests", Number).str()
                     : formatv("{0} = {1}", Name, Number).str());
  return llvm::join(Parts, ", ");
}

std::string describeWitness(const Finding &Found, StringRef Verb) {
  std::string Launch = formatv("{0} with blocks of {1}",
                               Found.Source.isAssumed()    ? "run"
                               : Found.Source.isDeclared() ? "declared"
                                                           : "launched",
                               Found.Shape.str());
  if (!Found.Source.Given.isExact() && Found.Misuse)
    Launch = "launched with blocks whose size is a run-time value, such as " +
             Found.Shape.str();
  if (!Found.Witness->Numbers.empty())
    Launch +=
        formatv("; it {0} with {1}", Verb, describe(Found.Witness->Numbers));
  if (auto [X, Y, Z] = Found.Witness->Block; X || Y || Z)
    Launch += formatv(", where block 0 stands for ({0}, {1}, {2})", X, Y, Z);
  return Launch;
}

static void noteBarrier(const Deadlock &Hang,
                        std::vector<NamedLocation> &Notes) {
  const BlockedWait &Wait = Hang.Waits[0];
  bool IsUnused =
      Hang.SeesAllSuppliers && !Wait.NextSupplier && !Wait.LastSupplier;
  if (Wait.Init.isValid())
    Notes.push_back(
        {Wait.Init, formatv("it is initialised here{0}",
                            IsUnused ? "; nothing arrives at it" : "")});
  if (Wait.LastSupplier)
    Notes.push_back({Wait.LastSupplier->Loc,
                     formatv("{0} last acted on it here{1}",
                             nameOf(*Wait.LastSupplier, Hang),
                             Hang.SeesAllSuppliers && !Wait.NextSupplier
                                 ? "; no other thread is left to"
                                 : "")});
  if (Wait.NextSupplier)
    Notes.push_back(
        {Wait.NextSupplier->Loc,
         formatv("{0} would supply it here, but cannot get this far",
                 nameOf(*Wait.NextSupplier, Hang))});
}

Message describeHang(const Finding &Found) {
  const Deadlock &Hang = *Found.Hang;
  const BlockedWait &First = Hang.Waits[0];
  Message Text{formatv("{0} forever {1}", subject(First.Waiters, Hang, "wait"),
                       objectOf(First))};
  if (Hang.Laggards)
    Text.Warning = formatv("if {0} behind, {1}",
                           subject(*Hang.Laggards, Hang, "fall"), Text.Warning);
  else if (Hang.NeedsFastCopies)
    Text.Warning = "if a copy lands early, " + Text.Warning;

  if (First.Waiters.Loc != Found.Loc)
    Text.Notes.push_back({First.Waiters.Loc, "the wait is here"});
  for (const NamedLocation &Call : Found.Path)
    Text.Notes.push_back(
        {Call.Loc, formatv("it is reached here, through '{0}'", Call.Name)});
  noteBarrier(Hang, Text.Notes);

  llvm::SmallDenseSet<SourceLocation> Seen{First.Waiters.Loc};
  for (const BlockedWait &Other : llvm::drop_begin(Hang.Waits))
    if (Seen.size() < MostWaits && Seen.insert(Other.Waiters.Loc).second)
      Text.Notes.push_back(
          {Other.Waiters.Loc,
           formatv("{0} {1}", subject(Other.Waiters, Hang, "wait"),
                   objectOf(Other))});

  std::string Launch = describeWitness(Found, "hangs");
  if (!Hang.EndsFor.empty())
    Launch += ", and ends with " + describe(Hang.EndsFor);
  Text.Notes.push_back({Found.Source.Loc, Launch});
  if (std::string Assumption = describeAssumption(Found.Source);
      !Assumption.empty())
    Text.Notes.push_back({Found.Source.Loc, Assumption});
  return Text;
}

static StringRef verbOf(Step::Form Kind) {
  switch (Kind) {
  case Step::InitMbarrier:
    return "initialise";
  case Step::Start:
    return "start work for";
  case Step::Await:
  case Step::Pass:
    return "get past";
  case Step::Request:
    return "take or give back";
  default:
    return "arrive at";
  }
}

std::vector<TimelineRow> describeTimeline(const Deadlock &Hang) {
  std::vector<TimelineRow> Rows;
  for (const auto &[Actors, Kind, Name, Phase] : Hang.Timeline) {
    std::string Action =
        formatv("{0} {1}", verbOf(Kind), nameOf(Name, Actors.Block));
    // A wait for the phase before the first passes at once.
    if (Name.At.Kind == Barrier::Mbarrier && Kind != Step::InitMbarrier)
      Action += formatv(", phase {0}", int(Phase));
    Rows.push_back({nameOf(Actors, Hang), Action, Actors.Loc});
  }
  for (const BlockedWait &Wait :
       llvm::reverse(ArrayRef(Hang.Waits).take_front(MostWaits)))
    Rows.push_back({nameOf(Wait.Waiters, Hang),
                    "wait forever " + objectOf(Wait), Wait.Waiters.Loc});
  return Rows;
}

StringRef describe(OrderStatus Status) {
  return Status == OrderStatus::Checked  ? "checked"
         : Status == OrderStatus::Faulty ? "faulty"
                                         : "undecided";
}

static StringRef describe(OrderDoubt Why) {
  switch (Why) {
  case OrderDoubt::NoLaunch:
    return describe(Doubt{Doubt::NoLaunch});
  case OrderDoubt::ShapeUnknown:
    return describe(Doubt{Doubt::SizeUnknown});
  case OrderDoubt::KernelIncomplete:
    return describe(Doubt{Doubt::KernelIncomplete});
  case OrderDoubt::ClusterUnknown:
    return "the cluster's shape is not known";
  case OrderDoubt::NoWitness:
    return "no input was found that the program's tests allow";
  case OrderDoubt::ValueUnknown:
    return "a synchronisation depends on a value that cannot be worked out";
  case OrderDoubt::StepBudget:
    return "its run is longer than the step budget";
  case OrderDoubt::Polls:
    return "a loop polls a barrier that does not complete, and may or may not "
           "give up";
  case OrderDoubt::RolesEntangled:
    return "lanes of one warp hand values to one another through shared memory";
  case OrderDoubt::HangOnGuesses:
    return "a run hangs, but on guessed values that the program may never have";
  case OrderDoubt::HangBesideSpin:
    return "a run hangs, but threads also poll, which may order them";
  case OrderDoubt::HangBesideUnseenCode:
    return "a run hangs, but code that has no body here may arrive";
  case OrderDoubt::OtherFault:
    return "another fault comes first";
  case OrderDoubt::AccessDependsOnData:
    return "two accesses may conflict, and data decides whether they do";
  case OrderDoubt::AccessOutOfBounds:
    return "with the inputs that were tried, an access leaves its array";
  case OrderDoubt::AccessUnseen:
    return "code that was not followed is given shared memory";
  case OrderDoubt::RaceOnGuesses:
    return "accesses conflict, but on guessed values that the program may "
           "never have";
  case OrderDoubt::RaceBesideSpin:
    return "accesses conflict, but threads also poll, which may order them";
  case OrderDoubt::RaceBesideUnseenCode:
    return "accesses conflict, but code that has no body here may order them";
  }
  llvm_unreachable("every doubt has its words");
}

std::string describe(const OrderRecord &Order, const SourceManager &Sources) {
  if (Order.Status == OrderStatus::Faulty)
    return "";
  if (Order.Status == OrderStatus::Checked && Order.IsAboutRaces)
    return formatv(
        "none on {0}{1}{2}", counted(Order.Witnesses, "witness", "es"),
        Order.SkipsRounds ? ", up to the first rounds of its long loops" : "",
        Order.AssumesBytes ? ", with only the start of each tensor copy known"
                           : "");
  if (Order.Status == OrderStatus::Checked)
    return formatv(
        "it ends on {0}{1}", counted(Order.Witnesses, "witness", "es"),
        Order.AssumesBytes
            ? ", if its tensor copies bring the bytes that it expects"
            : "");
  std::string Text = describe(Order.Reason).str();
  if (PresumedLoc Place =
          Sources.getPresumedLoc(Sources.getFileLoc(Order.ReasonLoc));
      Place.isValid())
    Text +=
        formatv(", at {0}:{1}", llvm::sys::path::filename(Place.getFilename()),
                Place.getLine());
  return Text;
}

} // namespace cuda_warp
