// Gives a hazard the places and names of the source.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_HAZARDPLACES_H
#define CUDA_WARP_ANALYSIS_PIPELINE_HAZARDPLACES_H

#include "analysis/pipeline/ClusterRun.h"

namespace cuda_warp {

Finding placeHazard(const ClusterRun &Made, const Hazard &Fault,
                    const Launch &L);

} // namespace cuda_warp

#endif
