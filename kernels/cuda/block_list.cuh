#pragma once

#include <cuda_runtime.h>

#include "kernels/spread/gpu_ground.hpp"

namespace burnscape {

inline constexpr int front_threads = 128;

/// A BlockList is one thread's view of a list that a block's threads fill together. It is a ring, so threads
/// can add items while they take the earlier ones. A view holds the items that were there at its last
/// `refresh`, which all threads call between the same two barriers.
template <class Item>
class BlockList {
 public:
  /// `memory` has `room` items for each block. `added` and `end`, a GpuEnd, are in the block's shared memory.
  __device__ BlockList(Item* memory, unsigned room, unsigned& added, unsigned& end)
      : items_(memory + std::int64_t{blockIdx.x} * room), mask_(room - 1), added_(added), end_(end) {}

  /// Returns one more than the item's position. If the list is full, this ends the attempt, and returns 0.
  __device__ unsigned add(const Item& item) {
    const unsigned position = atomicAdd(&added_, 1U);
    if (position - first_in_use_ > mask_) {
      atomicExch(&end_, static_cast<unsigned>(GpuEnd::out_of_room));
      return 0;
    }
    items_[position & mask_] = item;
    return position + 1;
  }

  __device__ void refresh() {
    first_in_use_ = first_;
    last_ = added_;
  }
  [[nodiscard]] __device__ unsigned size() const { return last_ - first_; }
  [[nodiscard]] __device__ Item& operator[](unsigned index) const { return items_[(first_ + index) & mask_]; }

  /// Shares the items from an index on among the block's threads.
  template <class Visit>
  __device__ void visit(Visit visitor, unsigned from = 0) const {
    for (unsigned index = from + threadIdx.x; index < size(); index += front_threads) visitor((*this)[index]);
  }
  /// Removes the view's items. Their memory is free after the next `refresh`.
  __device__ void drop() { first_ = last_; }
  /// Keeps the items of which `test`, which may change them, returns true.
  template <class Test>
  __device__ void keep_if(Test test) {
    visit([&](Item item) {
      if (test(item)) add(item);
    });
    drop();
  }

 private:
  Item* items_;
  unsigned mask_;
  unsigned& added_;
  unsigned& end_;
  unsigned first_in_use_ = 0;
  unsigned first_ = 0;
  unsigned last_ = 0;
};

}  // namespace burnscape
