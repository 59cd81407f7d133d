// How a set of threads falls into the classes of a partition.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_CLASSES_H
#define CUDA_WARP_ANALYSIS_DOMAIN_CLASSES_H

#include "analysis/domain/Term.h"

namespace cuda_warp {

/// Whether two of \p Threads are in one class. Returns that class's threads.
ThreadSet firstCollision(const ThreadSet &Threads, Partition Classes);
/// One thread for each class that \p Threads has a member of.
ThreadSet firstOfEachClass(const ThreadSet &Threads, Partition Classes);
/// Whether all of \p Threads are in one class.
bool agree(const ThreadSet &Threads, Partition Classes);
/// Those of \p Threads that are in another class than the first of them in the
/// same aligned run of \p Unit threads.
ThreadSet dissenters(const ThreadSet &Threads, Partition Classes,
                     unsigned Unit);

/// The lanes that the member masks of \p Callers name, each in its own warp.
ThreadSet lanesNamedBy(const ThreadSet &Callers, const Known &Mask);

} // namespace cuda_warp

#endif
