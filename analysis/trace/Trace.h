// What one evaluation of a kernel records.

#ifndef CUDA_WARP_ANALYSIS_TRACE_TRACE_H
#define CUDA_WARP_ANALYSIS_TRACE_TRACE_H

#include "analysis/trace/Event.h"
#include <vector>

namespace cuda_warp {

struct Trace {
  BlockShape Shape;
  /// In the order of the walk, which is program order for each thread.
  std::vector<Event> Events;
  /// Whether all of the kernel was evaluated.
  bool IsComplete = true;
  /// Whether code without a body ran, which may arrive at any barrier.
  bool CallsUnseenCode = false;

  bool showsAllArrivals() const { return IsComplete && !CallsUnseenCode; }
};

} // namespace cuda_warp

#endif
