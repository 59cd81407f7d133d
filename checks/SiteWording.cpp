// Puts contracts, verdicts and sets of threads into words.

#include "checks/Wording.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuda_warp {

std::string counted(uint64_t Count, StringRef Noun, StringRef Plural) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : Plural);
}

std::string describe(const ThreadSet &Threads) {
  unsigned Size = Threads.size(), Warps = Threads.warpCount();
  if (Size == 0)
    return "no thread";
  if (Size == Warps * WarpSize)
    return counted(Warps, "warp");
  if (Size == 1)
    return "1 thread";
  return counted(Size, "thread") + " in " + counted(Warps, "warp");
}

StringRef describe(Contract Rule) {
  switch (Rule) {
  case Contract::OneWarp:
    return "must run on exactly one full warp";
  case Contract::OneThread:
    return "must be issued by one thread; each further thread repeats it";
  case Contract::OncePerObject:
    return "must run once per object; a repeat is undefined";
  case Contract::WholeWarps:
    return "must run on whole warps";
  case Contract::WholeWarpgroups:
    return "must run on whole warpgroups of 4 aligned warps";
  case Contract::MaskedLanes:
    return "must run on every live lane of its mask, and on no other";
  case Contract::BlockBarrier:
    return "waits for every thread that has not exited";
  case Contract::NamedBarrier:
    return "must run on whole warps that add up to its count";
  case Contract::ClusterBarrier:
    return "needs every thread of the cluster that has not exited";
  case Contract::WholeTiles:
    return "must run on every thread of its tile";
  case Contract::Arrival:
    return "must add up to the barrier's count";
  case Contract::DeclaredBlock:
    return "must run on the block that it was declared for";
  case Contract::OneValuePerSlot:
    return "keeps only one value per slot";
  case Contract::None:
    break;
  }
  return "may run on any threads";
}

StringRef describe(SiteStatus Status) {
  switch (Status) {
  case SiteStatus::Unreached:
    return "unreached";
  case SiteStatus::Proved:
    return "proved";
  case SiteStatus::Undecided:
    return "undecided";
  case SiteStatus::Faulty:
    return "faulty";
  case SiteStatus::Checked:
    return "checked";
  }
  llvm_unreachable("every status has its word");
}

static StringRef describe(Imprecision Cause) {
  switch (Cause) {
  case Imprecision::RunTimeValue:
    return "it depends on a run-time value";
  case Imprecision::Memory:
    return "it depends on a value loaded from memory";
  case Imprecision::Loop:
    return "it depends on a value that a loop changes";
  case Imprecision::EscapedLocal:
    return "it depends on a local whose address escapes";
  case Imprecision::OpaqueCode:
    return "it depends on code that has no body here";
  case Imprecision::SkippedCall:
    return "it depends on a call that is too long to follow";
  case Imprecision::ActiveMask:
    return "it depends on which lanes run together";
  }
  llvm_unreachable("every cause has its words");
}

StringRef describe(Doubt Why) {
  switch (Why.Kind) {
  case Doubt::Threads:
    return describe(Why.Cause);
  case Doubt::OperandMayDiffer:
    return "its threads may give different operands";
  case Doubt::MaskUnknown:
    return "the mask is a run-time value";
  case Doubt::LanesMayMeetElsewhere:
    return "the other lanes may meet it at another instruction";
  case Doubt::WarpsMayMeetElsewhere:
    return "the other warps run it at another instruction";
  case Doubt::ThreadsMayMeetElsewhere:
    return "the other threads may meet it at another barrier";
  case Doubt::AbsentLaneMayBeRead:
    return "a value from an absent lane may be used";
  case Doubt::ObjectInLocal:
    return "the object is given through a local";
  case Doubt::CountMayAllowSeveral:
    return "the barrier's count may be sized for several";
  case Doubt::BarrierOperandsUnknown:
    return "its number or its count is a run-time value";
  case Doubt::BarrierSidesUnknown:
    return "which warps meet at it is not known";
  case Doubt::ClusterRoundsUnknown:
    return "which arrivals and waits belong together is not known";
  case Doubt::OtherBlocksUnknown:
    return "other blocks of the cluster may go another way";
  case Doubt::MbarrierUnknown:
    return "the barrier is another block's, or its address is a run-time value";
  case Doubt::ArrivalsUnknown:
    return "the number of arrivals is a run-time value";
  case Doubt::ArrivalsUnaccounted:
    return "not all of a phase's arrivals are accounted for";
  case Doubt::MbarrierCountUnknown:
    return "the barrier's count is a run-time value";
  case Doubt::KernelIncomplete:
    return "part of the kernel was not analysed";
  case Doubt::NoLaunch:
    return "no launch of the kernel is in sight";
  case Doubt::ShapeUnknown:
    return "the block's shape is not known";
  case Doubt::SizeUnknown:
    return "the block's size is a run-time value";
  }
  llvm_unreachable("every doubt has its words");
}

std::string describe(const GuardRecord &Guard) {
  return formatv("This condition holds for {0} of the {1} block.",
                 describe(Guard.Threads), Guard.Shape.str());
}

std::string describe(const Site &Reached,
                     function_ref<std::string(StringRef)> AsCode) {
  std::string Text =
      formatv("{0} {1}.", AsCode(Reached.Operation), describe(Reached.Rule));
  if (!Reached.Shape)
    return Text + " No launch in sight gives the block's shape.";
  bool IsExact = Reached.ThreadsAreExact || Reached.Threads.empty();
  Text += formatv(" It is reached by {0}{1} of the {2} block.",
                  IsExact ? "" : "at most ", describe(Reached.Threads),
                  Reached.Shape->str());
  if (Reached.Status == SiteStatus::Checked)
    return Text + " Checked on witnesses, not proved.";
  return Reached.Reason
             ? Text + " Undecided: " + AsCode(describe(*Reached.Reason)) + "."
             : Text;
}

} // namespace cuda_warp
