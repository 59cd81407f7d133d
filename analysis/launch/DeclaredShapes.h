// Block shapes that come from outside the unit's own launches.

#ifndef CUDA_WARP_ANALYSIS_LAUNCH_DECLAREDSHAPES_H
#define CUDA_WARP_ANALYSIS_LAUNCH_DECLAREDSHAPES_H

#include "analysis/launch/Launch.h"
#include "analysis/report/Options.h"
#include "clang/AST/Decl.h"

namespace cuda_warp {

/// From the kernel's annotation, and from the BlockShapes option. A shape that
/// depends on template parameters is left unknown.
std::vector<ShapeSource> declaredShapesOf(const clang::FunctionDecl *Kernel,
                                          const AnalysisOptions &Options);

/// What `__block_size__` fixes, whatever a launch says.
struct FixedBlock {
  /// With a cluster, a launch's grid counts clusters and not blocks.
  LaunchShape Block, Cluster;
};
std::optional<FixedBlock> fixedBlockOf(const clang::FunctionDecl *Kernel);

/// Loads the launch's file, so that a note can point into it.
ShapeSource sourceOf(const ExternalLaunch &Launch,
                     const clang::FunctionDecl *Kernel);

/// A finding if the exact shape of \p L contradicts its kernel's attributes.
std::optional<Finding> contradictionIn(const Launch &L);

} // namespace cuda_warp

#endif
