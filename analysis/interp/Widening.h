// Forgets what a loop changes, but not which threads agree on it.

#ifndef CUDA_WARP_ANALYSIS_INTERP_WIDENING_H
#define CUDA_WARP_ANALYSIS_INTERP_WIDENING_H

#include "analysis/interp/Machine.h"

namespace cuda_warp {

class Widening {
public:
  /// \p Looping holds the threads that go round again.
  Widening(Machine &M, Cond Looping, SourceRef Loop)
      : Loop(Loop), M(M), Looping(Looping) {}

  const SourceRef Loop;

  /// Gives each changed cell a value that stands for it in any iteration.
  /// \p Repeating holds the threads that have reached the end of the body.
  /// Returns false when the values at the iteration's start already did that;
  /// the cells are then left alone, unless the body is to be walked \p Again.
  bool widen(const Memory::Changes &Changed, Cond Repeating, bool Again);
  /// Gives each changed cell its value after the loop, which threads leave in
  /// different iterations unless they are in one class of \p Leaving.
  /// \p Leavers holds those that left in the last walk.
  void finish(const Memory::Changes &Changed, Cond Leavers, Partition Leaving);
  /// \p Classes, where only the looping threads count.
  Partition amongLooping(Partition Classes);

private:
  struct Change {
    Object *Target;
    Cell Now;
    Value Before;
  };
  std::vector<Change> changesIn(const Memory::Changes &Changed);
  /// Also says whether \p Old covered \p New already.
  std::pair<Value, bool> cover(const Value &Old, const Value &New,
                               Partition Classes);
  bool movesInStep(const Sum &Old, const Sum &New);
  void assign(const Change &Where, const Value &Content);

  Machine &M;
  Cond Looping;

  llvm::SmallDenseSet<const Opaque *, 16> Symbols;
};

} // namespace cuda_warp

#endif
