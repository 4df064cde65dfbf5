#pragma once

#include "kernels/automaton/automaton_kernels.hpp"
#include "kernels/cuda/batch_warp.cuh"
#include "kernels/device/column_walk.hpp"

/// These entry points give a GPU thread one column, or one item, of a kernel that the CPU runs too.
namespace burnscape {

inline constexpr int rows_per_block = 4;
inline constexpr int block_threads = rows_per_block * warp_threads;

/// Blocks are numbered along rows, so those that share neighbours' values run at about the same time.
template <class Kernel>
__global__ void __launch_bounds__(block_threads, 2)
    run_columns(const __grid_constant__ Kernel kernel, Box columns, int levels) {
  const int blocks_per_row = (columns.width() + warp_threads - 1) / warp_threads;
  const auto block = static_cast<int>(blockIdx.x);
  const auto thread = static_cast<int>(threadIdx.x);
  const int column = columns.west + block % blocks_per_row * warp_threads + thread % warp_threads;
  const RowWalk rows = RowWalk::of(kernel, columns);
  const int row = rows.first + (block / blocks_per_row * rows_per_block + thread / warp_threads) * rows.step;
  if (!columns.contains({column, row})) return;
  for (int level = 0; level < levels; ++level) kernel(column, row, level);
  if constexpr (Descends<Kernel>) {
    for (int level = levels - 1; level >= 0; --level) kernel.descend(column, row, level);
  }
}

struct DeviceAtomics {
  __device__ static unsigned exchange(unsigned* word, unsigned value) { return atomicExch(word, value); }
  __device__ static unsigned add(unsigned* word, unsigned value) { return atomicAdd(word, value); }
  __device__ static void set_bits(unsigned* word, unsigned bits) { atomicOr(word, bits); }
  template <class Word>
  __device__ static Word raise(Word* word, Word value) {
    return atomicMax(word, value);
  }
};

__device__ inline std::int64_t thread_in_grid() {
  return std::int64_t{blockIdx.x} * block_threads + threadIdx.x;
}

template <class Kernel>
__global__ void __launch_bounds__(block_threads, 2) run_items(const __grid_constant__ Kernel kernel) {
  if (thread_in_grid() < kernel.map.count)
    kernel(kernel.map.item(kernel.state, thread_in_grid()), DeviceAtomics{});
}

/// The front's summary is reduced by shuffles within each warp, and by atomics among warps.
template <class Kernel>
__global__ void __launch_bounds__(block_threads, 2) reduce_items(const __grid_constant__ Kernel kernel) {
  FrontSummary summary;
  if (thread_in_grid() < kernel.map.count) kernel(kernel.map.item(kernel.state, thread_in_grid()), summary);
  if (__ballot_sync(whole_warp, !summary.empty()) == 0) return;
  for (int field = 0; field < FrontSummary::fields; ++field) {
    unsigned value = summary.maxima[field];
    for (int half = warp_threads / 2; half > 0; half /= 2)
      value = math::max(value, __shfl_xor_sync(whole_warp, value, half));
    if (threadIdx.x % warp_threads == 0) atomicMax(&kernel.state.report->summary.maxima[field], value);
  }
}

}  // namespace burnscape
