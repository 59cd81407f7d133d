#include "checks/HazardWording.h"
#include "checks/OrderWording.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cuda_warp {

using llvm::formatv;

static std::string threadOf(const Accessor &Who, const PlacedHazard &Misuse) {
  std::string Name = formatv("thread {0}", Who.Thread);
  return Misuse.HasSeveralBlocks
             ? formatv("{0} of block {1}", Name, Who.Block).str()
             : Name;
}

static StringRef workOf(Agent By) {
  switch (By) {
  case Agent::Thread:
    return "";
  case Agent::Copy:
    return "cp.async";
  case Agent::BulkStore:
    return "bulk store";
  case Agent::Wgmma:
    return "wgmma";
  case Agent::TensorCore:
    return "tensor-core operation";
  case Agent::TensorLoad:
    return "tcgen05.ld";
  case Agent::TensorStore:
    return "tcgen05.st";
  case Agent::Delivery:
    return "asynchronous copy";
  }
  llvm_unreachable("every agent has its name");
}

static std::string nameOf(const Accessor &Who, const PlacedHazard &Misuse) {
  std::string Thread = threadOf(Who, Misuse);
  return Who.By == Agent::Thread
             ? Thread
             : formatv("the {0} of {1}", workOf(Who.By), Thread).str();
}

static StringRef verbOf(Access::Form Kind) {
  switch (Kind) {
  case Access::Read:
    return "read";
  case Access::Write:
  case Access::Publish:
    return "write";
  case Access::Atomic:
    return "update";
  case Access::UseMbarrier:
    return "use";
  case Access::InitMbarrier:
    return "initialise";
  case Access::Allocate:
    return "allocate";
  case Access::Free:
    return "free";
  }
  llvm_unreachable("every access has its verb");
}

static std::string elementOf(const PlacedHazard &Misuse) {
  const Hazard &What = Misuse.What;
  if (What.In == Space::TensorMap)
    return "a tensor map";
  std::string Name =
      What.In == Space::Tensor
          ? formatv("column {0} of tensor memory", What.Offset).str()
      : Misuse.ByteInElement
          ? formatv("byte {0} of '{1}'", *Misuse.ByteInElement, Misuse.Element)
                .str()
          : "'" + Misuse.Element + "'";
  return What.Owner == What.At.Block
             ? Name
             : formatv("{0} in block {1}", Name, What.Owner).str();
}

/// What would order the two accesses.
static StringRef cureFor(const Hazard &What) {
  switch (What.Earlier->By) {
  case Agent::Thread:
    return What.isWithinWarp()
               ? "the lanes of a warp need a __syncwarp() between"
               : "no barrier lies between";
  case Agent::Copy:
    return "no wait for its group, followed by a barrier, lies between";
  case Agent::BulkStore:
  case Agent::Wgmma:
    return "no wait_group that covers it lies between";
  case Agent::TensorCore:
    return "no wait for a commit that covers it lies between";
  case Agent::TensorLoad:
  case Agent::TensorStore:
    return "no tcgen05.wait, followed by a barrier, lies between";
  case Agent::Delivery:
    return "no wait for the phase that it completes lies between";
  }
  llvm_unreachable("every agent has its wait");
}

static std::string warningFor(const PlacedHazard &Misuse) {
  const Hazard &What = Misuse.What;
  std::string Who = nameOf(What.At, Misuse), Element = elementOf(Misuse),
              Does =
                  formatv("{0} {1}s {2}", Who, verbOf(What.At.Kind), Element);
  Accessor Earlier = What.Earlier.value_or(Accessor());
  std::string Other = nameOf(Earlier, Misuse);
  switch (What.Kind) {
  case HazardKind::Race:
  case HazardKind::MbarrierInUse:
  case HazardKind::FreedInUse:
    return formatv("{0} while {1} may still {2} it; {3}", Does, Other,
                   verbOf(Earlier.Kind), cureFor(What));
  case HazardKind::UnfencedWrite:
    return formatv("{0}, which {1} wrote, with no {2} between", Does, Other,
                   What.In == Space::TensorMap ? "fence.proxy.tensormap"
                                               : "fence.proxy.async");
  case HazardKind::EarlyResult:
    return formatv("{0} uses an accumulator that a wgmma may still write; {1}",
                   Who, cureFor(What));
  case HazardKind::EarlyLaunch:
    return formatv(
        "{0} reads an input while the kernel before may still write it; the "
        "launch allows the overlap, and nothing runs griddepcontrol.wait",
        Who);
  case HazardKind::WarpSlotIndex:
    return formatv(
        "%warpid indexes '{0}', but it is a slot of the multiprocessor, which "
        "can change and need not be below the block's number of warps",
        Misuse.Element);
  case HazardKind::MbarrierNotVisible:
    return formatv("{0} before its initialisation by {1} is visible; {2}", Does,
                   Other, cureFor(What));
  case HazardKind::AddressNotPublished:
    return formatv(
        "{0} before tcgen05.alloc has published it; no barrier lies between",
        What.At.Kind == Access::Publish
            ? formatv("{0} reads {1}", Other, Element).str()
            : Does);
  case HazardKind::NotAllocated:
    return formatv("{0}, which is {1} allocated", Does,
                   What.Earlier ? "no longer" : "not");
  case HazardKind::ForeignLanes:
    return formatv("warp {0} addresses lane {1} of tensor memory, but can only "
                   "reach lanes {2}-{3}",
                   What.At.Thread / WarpSize, What.Number, What.Expected,
                   What.Expected + WarpSize - 1);
  case HazardKind::WrongFree:
    return What.Expected
               ? formatv("{0} columns of tensor memory are freed, but {1} were "
                         "allocated",
                         What.Number, What.Expected)
                     .str()
               : formatv("{0}, where no allocation begins", Does).str();
  case HazardKind::Leak:
    return formatv(
        "the block exits without freeing these {0} columns of tensor memory",
        What.Number);
  case HazardKind::PermitGivenUp:
    return "tensor memory is allocated after the block has given up its permit";
  case HazardKind::WiderAllocation:
    return formatv("{0} columns of tensor memory are allocated after {1}, but "
                   "a block's allocations must not grow",
                   What.Number, What.Expected);
  case HazardKind::PeerNotStarted:
    return formatv(
        "{0}, which may not have started; no cluster barrier lies before",
        Does);
  case HazardKind::BlockGone:
    return formatv("{0} may exit while {1} can still {2} {3}; {4}",
                   Misuse.HasSeveralBlocks
                       ? formatv("block {0}", What.Owner).str()
                       : "the block",
                   Who, verbOf(What.At.Kind), Element,
                   What.At.By == Agent::Thread ? "no cluster barrier follows"
                                               : "nothing waits for it");
  case HazardKind::Unwritten:
    return formatv("{0}, which nothing has written", Does);
  case HazardKind::CountOutOfRange:
    return formatv("an mbarrier is given a count of {0}, outside the range "
                   "from {1} to 1048575",
                   What.Number, What.Expected);
  case HazardKind::ColumnsOutOfRange:
    return formatv(
        "{0} columns of tensor memory are not a power of two from 32 to 512",
        What.Number);
  case HazardKind::BarrierOutOfRange:
    return formatv("barrier {0} does not exist; a block has barriers 0 to 15",
                   What.Number);
  case HazardKind::Misaligned:
    return formatv("a size or an offset in shared memory of {0} bytes must be "
                   "a multiple of {1} here",
                   What.Number, What.Expected);
  }
  llvm_unreachable("every hazard has its words");
}

Message describeHazard(const Finding &Found) {
  const PlacedHazard &Misuse = *Found.Misuse;
  Message Text{warningFor(Misuse),
               {},
               "this cures it for this launch; the kernel has others"};
  auto NoteCall = [&](const PlacedAccess &Side) {
    if (Side.Call.isValid())
      Text.Notes.push_back({Side.Call, "it is reached from here"});
  };
  if (Misuse.At.Loc != Found.Loc)
    Text.Notes.push_back({Misuse.At.Loc, "the access is here"});
  NoteCall(Misuse.At);
  if (const std::optional<PlacedAccess> &Other = Misuse.Earlier) {
    Text.Notes.push_back(
        {Other->Loc,
         Misuse.What.Kind == HazardKind::PermitGivenUp ? "it is given up here"
         : Misuse.What.Kind == HazardKind::EarlyResult
             ? "the wgmma is here"
             : formatv("{0} {1}s it here", nameOf(Other->Who, Misuse),
                       verbOf(Other->Who.Kind))
                   .str()});
    NoteCall(*Other);
  }
  Text.Notes.push_back({Found.Source.Loc, describeWitness(Found, "happens")});
  return Text;
}

} // namespace cuda_warp
