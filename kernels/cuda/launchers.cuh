#pragma once

#include <map>

#include "kernels/cuda/front_block.cuh"
#include "kernels/cuda/grid_kernels.cuh"
#include "kernels/device/gpu_driver.hpp"
#include "kernels/wind/assembly_kernels.hpp"
#include "kernels/wind/column_kernels.hpp"
#include "kernels/wind/multigrid_kernels.hpp"
#include "kernels/wind/vector_kernels.hpp"
#include "kernels/wind/velocity_kernel.hpp"

namespace burnscape {

/// A Launcher starts one kernel, whose `function` runs in blocks of so many `threads`.
struct Launcher {
  std::function<cudaError_t(const void* kernel, const LaunchExtent& extent, cudaStream_t stream)> launch;
  const void* function;
  int threads;
};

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

template <class Kernel>
std::pair<std::type_index, Launcher> by_columns() {
  return {typeid(Kernel),
          {launch_columns<Kernel>, reinterpret_cast<const void*>(&run_columns<Kernel>), block_threads}};
}

template <class Kernel>
std::pair<std::type_index, Launcher> by_items(void (*function)(Kernel), int threads, int items_per_block) {
  const auto launch = [=](const void* kernel, const LaunchExtent& extent, cudaStream_t stream) {
    return launch_blocks(function, blocks_for(extent.count, items_per_block), threads, stream,
                         *static_cast<const Kernel*>(kernel));
  };
  return {typeid(Kernel), {launch, reinterpret_cast<const void*>(function), threads}};
}

template <class... ColumnKernels, class... Models>
std::map<std::type_index, Launcher> launchers_with(const std::variant<Models...>& /*models*/) {
  return {by_columns<ColumnKernels>()...,
          by_columns<ComputeMetrics<Models>>()...,
          by_items(burn_fronts<Models>, front_threads, 1)...,
          by_items(burn_batches<std::uint16_t>, warp_threads, 1),
          by_items(burn_batches<std::uint32_t>, warp_threads, 1),
          by_items(run_items<GrowEllipses>, block_threads, block_threads),
          by_items(reduce_items<CommitStep>, block_threads, block_threads)};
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
