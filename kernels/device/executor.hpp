#pragma once

#include "kernels/device/buffer.hpp"
#include "kernels/device/column_walk.hpp"
#include "kernels/device/simd_target.hpp"

namespace burnscape {

/// Runs kernels over the columns of a mesh, on a GPU or on the CPU's threads.
///
/// A kernel is called as `kernel(column, row, level)`. Columns are independent of each other, and each sees
/// its levels from the ground up and then, if the kernel has `descend`, from the top down. That leaves a CPU
/// free to vectorise along rows, and a GPU to give each column a thread.
class Executor {
 public:
  explicit Executor(int threads = 1, Gpu* gpu = nullptr) : threads_(threads), gpu_(gpu) {}

  [[nodiscard]] int threads() const { return threads_; }
  /// Returns null when kernels run on the CPU.
  [[nodiscard]] Gpu* gpu() const { return gpu_; }

  /// A GPU that is full gives host memory, since ranks that solve together cannot start again elsewhere.
  template <class Value>
  [[nodiscard]] Buffer<Value> allocate(std::size_t size) const {
    return {gpu_, size, Placement::device_or_host};
  }

  template <class Value>
  [[nodiscard]] Buffer<Value> upload(std::span<const Value> values) const {
    return {gpu_, values, Placement::device_or_host};
  }

  /// Runs one or more kernels in order. A later kernel may depend only on what the earlier ones did in the
  /// same row, so that a CPU can run them all while that row is in cache.
  template <class Kernel, class... Further>
  void run(Box columns, int levels, const Kernel& kernel, const Further&... further) const {
    if (columns.empty()) return;
    if (gpu_ != nullptr) {
      gpu_->launch(kernel, {columns, levels});
      (gpu_->launch(further, {columns, levels}), ...);
      return;
    }

    const RowWalk rows = RowWalk::of(kernel, columns);
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (int index = 0; index < rows.count; ++index) {
      const int row = rows.first + index * rows.step;
      run_vectorised([&] { run_row(kernel, columns, row, levels); });
      (run_vectorised([&] { run_row(further, columns, row, levels); }), ...);
    }
  }

 private:
  /// The kernel is taken by value, so that the compiler knows that no store can change it.
  template <class Kernel>
  static void run_row(const Kernel kernel, Box columns, int row, int levels) {
    for (int level = 0; level < levels; ++level) {
#pragma omp simd
      for (int column = columns.west; column < columns.east; ++column) kernel(column, row, level);
    }
    if constexpr (Descends<Kernel>) {
      for (int level = levels - 1; level >= 0; --level) {
#pragma omp simd
        for (int column = columns.west; column < columns.east; ++column) kernel.descend(column, row, level);
      }
    }
  }

  int threads_;
  Gpu* gpu_;
};

}  // namespace burnscape
