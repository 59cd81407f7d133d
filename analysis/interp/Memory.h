// Each thread's locals, tracked bit by bit through any pointer to them.

#ifndef CUDA_WARP_ANALYSIS_INTERP_MEMORY_H
#define CUDA_WARP_ANALYSIS_INTERP_MEMORY_H

#include "analysis/domain/Object.h"
#include "analysis/domain/Values.h"
#include "analysis/trace/Guard.h"
#include "llvm/ADT/MapVector.h"

namespace cuda_warp {

/// The bits [Shift, Shift + Bits) behind an address.
struct Place {
  Value Address;
  uint64_t Bits = 0;
  uint64_t Shift = 0;
};

/// Shared and global memory, where an evaluation follows them.
class OutsideMemory {
public:
  /// Whether a load from \p Address may give a number.
  virtual bool holdsNumbers(const Term *Address) = 0;
  virtual Value load(const Place &From) = 0;
  virtual void store(const Place &To, const Value &Content) = 0;

protected:
  ~OutsideMemory() = default;
};

class Memory {
public:
  Memory(Terms &T, Values &V, const Cond &Active, const Cond &Exited,
         const Guard *const &Guards)
      : T(T), V(V), Active(Active), Exited(Exited), Guards(Guards) {}

  Object &create(Object::Space Kind, uint64_t Bits, SourceRef Declaration = {});
  /// The age for an object that belongs here, but is only created when needed.
  unsigned reserveSerial() { return ++Created; }
  /// Makes a new local of one whose life is over.
  void recycle(Object &Dead, uint64_t Bits, SourceRef Declaration);

  OutsideMemory *Outside = nullptr;

  Value load(const Place &From);
  /// Stores for the active threads. Returns false when the address may lie
  /// outside the tracked locals.
  bool store(const Place &To, const Value &Content);
  void copy(const Place &To, const Place &From);
  /// Stores an unknown. What the old contents pointed to can still be reached.
  void forget(const Place &Where, const Value &Unknown);
  /// The cells of a tracked local that a place overlaps, cut to it and counted
  /// from its start. Untracked memory gives one unknown cell.
  Cells contentsOf(const Place &From);
  /// \p Address, limited to the array of \p Bits that starts there.
  Value pointIntoArray(const Value &Address, uint64_t Bits);
  /// All that code may reach through a pointer to \p Bits at \p Address.
  Place extentOf(const Term *Address, uint64_t Bits);

  /// Notes that code which is not followed has kept the address of \p Where.
  void expose(const Place &Where);
  /// Forgets all such places, since that code may have run again.
  void forgetExposed();

  /// While set, gets each value that is overwritten in an object up to this
  /// age.
  struct Overwrites {
    unsigned Newest;
    llvm::SmallVector<Value> Lost;
  };
  Overwrites *Watcher = nullptr;

  using Changes = llvm::MapVector<Object *, Cells>;
  /// Remembers the first state of each older object that is written while it
  /// lives, so that a loop can see what an iteration changed.
  class Journal {
  public:
    explicit Journal(Memory &M)
        : M(M), Outer(std::exchange(M.Innermost, this)), Newest(M.Created) {}
    ~Journal();
    Journal(const Journal &) = delete;

    Changes Before;

  private:
    friend Memory;
    Memory &M;
    Journal *Outer;
    unsigned Newest;
  };

  /// What some threads have written and exposed, while it is kept from others.
  struct SetAside {
    Cond Writers = Never;
    Changes Before, After;
    llvm::SmallVector<Place, 0> Exposed;
  };
  /// Runs \p Arm, and takes its effects back until they are restored. The
  /// writers must not run in between.
  SetAside setAside(llvm::function_ref<void()> Arm);
  void restore(SetAside Effects);

  Value read(const Cells &Contents, uint64_t Begin, uint64_t End);

  /// Replaces bits for every thread, active or not.
  void overwrite(Object &Target, const Cell &New);

private:
  using Visitor = llvm::function_ref<void(Cond When, const Sum &Address)>;
  void forEachAddress(const Term *Address, Visitor Visit);
  void write(Object &Target, Cell New, Cond When);
  Value slice(const Cell &Whole, uint64_t Begin, uint64_t End);
  Value unknownAt(const Value &Address, const Object *Base);

  Terms &T;
  Values &V;
  const Cond &Active, &Exited;
  const Guard *const &Guards;
  llvm::SpecificBumpPtrAllocator<Object> Objects;
  unsigned Created = 0;
  Journal *Innermost = nullptr;
  llvm::SmallVector<Place, 0> Exposed;
};

} // namespace cuda_warp

#endif
