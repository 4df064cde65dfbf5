#pragma once

#include <cuda_runtime.h>

#include "kernels/spread/gpu_ground.hpp"
#include "model/fires.hpp"

namespace burnscape {

/// AtomicSums are where `accumulate` adds on a GPU: the layers of a cell's tile, and a batch's sums by fire.
struct AtomicSums {
  unsigned long long* layers;
  unsigned long long* by_fire;

  __device__ void add_to_cell(Cell cell, int layer, unsigned long long value) const {
    atomicAdd(layers + (std::int64_t{layer} * gpu_tile_cells + index_in_tile(cell)), value);
  }
  __device__ void add_to_fire(int lane, int sum, unsigned long long value) const {
    atomicAdd(by_fire + (sum * batch_lanes + lane), value);
  }
};

/// Reads a word that atomics or the host may have changed, past any stale copy in the L1 cache.
template <class Word>
__device__ Word read_fresh(const Word* word) {
  return *static_cast<const volatile Word*>(word);
}

}  // namespace burnscape
