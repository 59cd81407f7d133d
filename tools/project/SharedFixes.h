// A fix is verified in the unit that offers it. This tries it on every other
// unit that reads the file.

#ifndef CUDA_WARP_TOOLS_PROJECT_SHAREDFIXES_H
#define CUDA_WARP_TOOLS_PROJECT_SHAREDFIXES_H

#include "tools/project/Runner.h"
#include <deque>

namespace cuda_warp {

/// Takes out of the results of \p Jobs each fix that would change what another
/// unit does, and returns how many. \p Unread are the project's other units.
size_t withholdHarmfulFixes(std::deque<Job> &Jobs, std::vector<Task> Unread,
                            Runner &Workers);

} // namespace cuda_warp

#endif
