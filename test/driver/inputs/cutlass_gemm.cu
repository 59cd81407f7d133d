// A Blackwell GEMM from CUTLASS's builders, launched by CUTLASS's own adapter.

#include <cutlass/cutlass.h>

#include <cute/tensor.hpp>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

namespace epilogue = cutlass::epilogue::collective;
namespace mainloop = cutlass::gemm::collective;

using Target = cutlass::arch::Sm100;
using Unit = cutlass::arch::OpClassTensorOp;
using Half = cutlass::half_t;
using Rows = cutlass::layout::RowMajor;
using Tile = cute::Shape<cute::_128, cute::_128, cute::_64>;
using Cluster = cute::Shape<cute::_1, cute::_1, cute::_1>;

using Store =
    epilogue::CollectiveBuilder<Target, Unit, Tile, Cluster, epilogue::EpilogueTileAuto, float,
                                float, void, Rows, 8, Half, Rows, 8,
                                epilogue::EpilogueScheduleAuto>::CollectiveOp;
using Stages = mainloop::StageCountAutoCarveout<sizeof(Store::SharedStorage)>;
using Multiply =
    mainloop::CollectiveBuilder<Target, Unit, Half, Rows, 8, Half, Rows, 8, float, Tile, Cluster,
                                Stages, mainloop::KernelScheduleAuto>::CollectiveOp;
using Gemm = cutlass::gemm::device::GemmUniversalAdapter<
    cutlass::gemm::kernel::GemmUniversal<cute::Shape<int, int, int, int>, Multiply, Store>>;

cutlass::Status multiply(Gemm::Arguments const &arguments, void *workspace) {
  return Gemm().run(arguments, workspace);
}
