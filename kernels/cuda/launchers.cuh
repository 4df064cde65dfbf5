#pragma once

#include <map>

#include "kernels/cuda/grid_kernels.cuh"
#include "kernels/device/gpu.hpp"
#include "kernels/spread/period_kernels.hpp"
#include "kernels/wind/assembly_kernels.hpp"
#include "kernels/wind/column_kernels.hpp"
#include "kernels/wind/multigrid_kernels.hpp"
#include "kernels/wind/vector_kernels.hpp"
#include "kernels/wind/velocity_kernel.hpp"

namespace burnscape {

using Launcher = cudaError_t (*)(const void* kernel, const LaunchExtent& extent, cudaStream_t stream);

/// Launches a kernel by the function form of `<<<>>>`, which a plain C++ compiler can read too.
template <class... Parameters, class... Arguments>
cudaError_t launch_blocks(void (*function)(Parameters...), std::int64_t blocks, int threads,
                          cudaStream_t stream, const Arguments&... arguments) {
  if (blocks <= 0) return cudaSuccess;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(blocks));
  config.blockDim = dim3(threads);
  config.stream = stream;
  return cudaLaunchKernelEx(&config, function, arguments...);
}

inline std::int64_t blocks_for(std::int64_t count, int per_block) {
  return (count + per_block - 1) / per_block;
}

template <class Kernel>
cudaError_t launch_columns(const void* kernel, const LaunchExtent& extent, cudaStream_t stream) {
  const Box box = extent.columns;
  const Kernel& typed = *static_cast<const Kernel*>(kernel);
  const std::int64_t blocks = box.empty() ? 0
                                          : blocks_for(box.width(), warp_threads) *
                                                blocks_for(RowWalk::of(typed, box).count, rows_per_block);
  return launch_blocks(run_columns<Kernel>, blocks, block_threads, stream, typed, box, extent.levels);
}

template <class Kernel, void (*function)(Kernel)>
cudaError_t launch_items(const void* kernel, const LaunchExtent& extent, cudaStream_t stream) {
  return launch_blocks(function, blocks_for(extent.count, block_threads), block_threads, stream,
                       *static_cast<const Kernel*>(kernel));
}

template <class Tick>
cudaError_t launch_warps(const void* kernel, const LaunchExtent& extent, cudaStream_t stream) {
  return launch_blocks(burn_batches<Tick>, extent.count, warp_threads, stream,
                       *static_cast<const BurnBatches<Tick>*>(kernel));
}

template <class... ColumnKernels, class... Models>
std::map<std::type_index, Launcher> launchers_with(const std::variant<Models...>& /*models*/) {
  return {{typeid(ColumnKernels), launch_columns<ColumnKernels>}...,
          {typeid(ComputeMetrics<Models>), launch_columns<ComputeMetrics<Models>>}...,
          {typeid(BurnBatches<std::uint16_t>), launch_warps<std::uint16_t>},
          {typeid(BurnBatches<std::uint32_t>), launch_warps<std::uint32_t>},
          {typeid(SpreadStep), launch_items<SpreadStep, run_range<SpreadStep>>},
          {typeid(GrowEllipses), launch_items<GrowEllipses, run_items<GrowEllipses>>},
          {typeid(CommitStep), launch_items<CommitStep, reduce_items<CommitStep>>}};
}

/// Returns the launcher of every kernel that can run on a GPU, by the kernel's type.
inline const std::map<std::type_index, Launcher>& launchers() {
  static const std::map<std::type_index, Launcher> all =
      launchers_with<BuildLinks<std::uint16_t>, BuildLinks<std::uint32_t>, PrepareAutomaton, IntegrateGround,
                     AssembleMatrix, FillInflow, AssembleLoad, AddRiseLoad, SumRows, DotProduct<float>,
                     DotProduct<double>, MultiplyAndDot, UpdateSolution, UpdateDirection, DivideByDiagonal,
                     FactorColumns, SolveColumns, CoarsenGround, Narrow, SubtractOtherRows, RelaxColumns,
                     FindDefect, Restrict, ProlongAlongRows, AddCorrection, SampleVelocity>(
          DeviceModelOr<>());
  return all;
}

}  // namespace burnscape
