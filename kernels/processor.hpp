#pragma once

#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "kernels/simd_target.hpp"

namespace burnscape {

/// Memory that kernels work in. It starts as zeros. The host reaches it through `write` and `read`.
template <class Value>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) : size_(size), memory_(std::calloc(size + 1, sizeof(Value))) {
    if (!memory_) throw std::bad_alloc();
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Value* data() { return static_cast<Value*>(memory_.get()); }
  [[nodiscard]] const Value* data() const { return static_cast<const Value*>(memory_.get()); }

  void write(std::span<const Value> values, std::size_t start = 0) {
    std::copy(values.begin(), values.end(), data() + start);
  }
  [[nodiscard]] std::vector<Value> read(std::size_t start, std::size_t count) const {
    return {data() + start, data() + start + count};
  }
  [[nodiscard]] std::vector<Value> read() const { return read(0, size_); }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  std::size_t size_ = 0;
  std::unique_ptr<void, Free> memory_;
};

/// Runs kernels over the columns of a mesh.
///
/// A kernel is called as `kernel(column, row, level)`. Columns are independent of each other, and each sees
/// its levels from the ground up and then, if the kernel has `descend`, from the top down. That leaves a CPU
/// free to vectorise along rows, and a GPU to give each column a thread.
class Processor {
 public:
  explicit Processor(int threads = 1) : threads_(threads) {}

  [[nodiscard]] int threads() const { return threads_; }

  template <class Value>
  [[nodiscard]] Buffer<Value> allocate(std::size_t size) const {
    return Buffer<Value>(size);
  }

  template <class Value>
  [[nodiscard]] Buffer<Value> upload(std::span<const Value> values) const {
    Buffer<Value> buffer = allocate<Value>(values.size());
    buffer.write(values);
    return buffer;
  }

  template <class Kernel>
  void run(Box columns, int levels, const Kernel& kernel) const {
    if (columns.empty()) return;
    const auto run_row = row_runner<Kernel>();
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (int row = columns.north; row < columns.south; ++row) run_row(kernel, columns, row, levels);
  }

 private:
  /// The kernel is taken by value, so that the compiler knows that no store can change it.
  template <class Kernel>
  [[gnu::flatten]] static void run_row_portably(const Kernel kernel, Box columns, int row, int levels) {
    for (int level = 0; level < levels; ++level) {
#pragma omp simd
      for (int column = columns.west; column < columns.east; ++column) kernel(column, row, level);
    }
    if constexpr (requires { kernel.descend(0, 0, 0); }) {
      for (int level = levels - 1; level >= 0; --level) {
#pragma omp simd
        for (int column = columns.west; column < columns.east; ++column) kernel.descend(column, row, level);
      }
    }
  }

#ifdef __x86_64__
  template <class Kernel>
  [[gnu::flatten, gnu::target("avx2")]] static void run_row_avx2(const Kernel kernel, Box columns, int row,
                                                                 int levels) {
    run_row_portably(kernel, columns, row, levels);
  }
  template <class Kernel>
  [[gnu::flatten, gnu::target("avx512f,avx512dq,avx512vl,avx512bw")]] static void run_row_avx512(
      const Kernel kernel, Box columns, int row, int levels) {
    run_row_portably(kernel, columns, row, levels);
  }
#endif

  template <class Kernel>
  static auto row_runner() {
#ifdef __x86_64__
    if (simd_target() == "avx512") return &run_row_avx512<Kernel>;
    if (simd_target() == "avx2") return &run_row_avx2<Kernel>;
#endif
    return &run_row_portably<Kernel>;
  }

  int threads_;
};

}  // namespace burnscape
