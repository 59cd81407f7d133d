#include "analysis/trace/Event.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cuda_warp {

bool Event::waits() const {
  if (const auto *Test = as<PhaseTest>())
    return Test->Blocks;
  return marks(Progress::Spin) || Op->Rule == Contract::WholeTiles ||
         is_contained({Action::SyncAtBarrier, Action::ReduceAtBarrier,
                       Action::WaitInCluster},
                      Op->Does);
}

SmallVector<Value, 2> Event::subjects() const {
  SmallVector<Value, 2> All;
  if (const auto *Work = as<Issue>())
    append_range(All, Work->Operands);
  else if (const auto *Touch = as<ObjectTouch>())
    All = {Touch->Object};
  else if (const auto *Init = as<MbarrierInit>())
    All = {Init->Mbarrier};
  else if (const auto *Arrival = as<MbarrierArrival>())
    All = {Arrival->Mbarrier, Arrival->Blocks};
  else if (const auto *Exchange = as<WarpExchange>())
    All = {Exchange->Mask};
  else if (const auto *Barrier = as<BarrierUse>())
    All = {Barrier->Number, Barrier->Count};
  else if (const auto *Store = as<SharedStore>())
    All = {Store->Slot};
  erase_if(All, [](const Value &Operand) { return !Operand.T; });
  return All;
}

} // namespace cuda_warp
