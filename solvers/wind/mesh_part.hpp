#pragma once

#include "comm/row_partition.hpp"
#include "kernels/device/executor.hpp"
#include "kernels/wind/vector_kernels.hpp"

namespace burnscape {

/// One rank's rows of a wind mesh, and the operations on vectors over it that involve other ranks.
class MeshPart {
 public:
  MeshPart(Communicator& comm, const Executor& executor, RowPartition partition, int columns, int levels);

  [[nodiscard]] Communicator& comm() const { return comm_; }
  [[nodiscard]] const Executor& executor() const { return executor_; }
  [[nodiscard]] const RowPartition& partition() const { return partition_; }
  [[nodiscard]] const NodeLayout& layout() const { return layout_; }

  template <class Real>
  [[nodiscard]] Buffer<Real> make_vector() const {
    return executor_.allocate<Real>(layout_.size());
  }

  /// Runs a kernel over whole lines. It must leave the boundary and the padding at zero.
  template <class Kernel>
  void run(const Kernel& kernel) const {
    executor_.run(layout_.lines(), layout_.unknown_levels(), kernel);
  }

  /// Runs a kernel over the unknowns alone.
  template <class Kernel>
  void run_on_unknowns(const Kernel& kernel) const {
    executor_.run(layout_.inner(), layout_.unknown_levels(), kernel);
  }

  /// Fills the halo rows of `vector` and runs kernels that read them. Collective. The rows that need no halo
  /// are computed while the messages travel.
  template <class Real, class... Kernels>
  void run_with_halo(Buffer<Real>& vector, const Kernels&... kernels) {
    run_with_halo(layout_.lines(), vector, kernels...);
  }
  template <class Real, class... Kernels>
  void run_with_halo(Box all, Buffer<Real>& vector, const Kernels&... kernels) {
    const Box middle =
        comm_.size() > 1 && all.height() > 2 ? Box{all.west, all.north + 1, all.east, all.south - 1} : all;
    const auto run_over = [&](int north, int south) {
      executor_.run({all.west, north, all.east, south}, layout_.unknown_levels(), kernels...);
    };
    start_halo(vector, layout_.node(0, layout_.first_row - 1, 0), layout_.row_size());
    if (middle == all) finish_halo();
    run_over(middle.north, middle.south);
    finish_halo();
    run_over(all.north, middle.north);
    run_over(middle.south, all.south);
  }

  /// Fills the halo rows of a vector over the nodes. Collective.
  template <class Real>
  void fill_halo(Buffer<Real>& vector) {
    fill_halo(vector, layout_.node(0, layout_.first_row - 1, 0), layout_.row_size());
  }

  /// Fills the halo rows of any array stored by rows, whose northern halo begins at `start`. Collective.
  template <class Real>
  void fill_halo(Buffer<Real>& rows, std::int64_t start, std::int64_t row_size) {
    start_halo(rows, start, row_size);
    finish_halo();
  }

  /// Returns the place where a kernel leaves the partial sums of a dot product.
  [[nodiscard]] ColumnSums sums() { return {layout_, column_sums_.data()}; }
  /// Returns the total of what the last kernel left in `sums`, to the same bit on any partition. Collective.
  double total();

  /// Returns a . b over the whole mesh. Collective.
  template <class Other>
  double dot(const Buffer<double>& a, const Buffer<Other>& b) {
    run(DotProduct<Other>{sums(), a.data(), b.data()});
    return total();
  }

 private:
  template <class Real>
  void start_halo(Buffer<Real>& rows, std::int64_t start, std::int64_t row_size) {
    const auto row = [&](int index) {
      return std::as_writable_bytes(std::span(rows.data() + start + index * row_size, row_size));
    };
    const int own = layout_.end_row - layout_.first_row;
    start_halo({row(0), row(1), row(own), row(own + 1)});
  }
  void start_halo(const HaloRows& rows);
  /// Does nothing when no exchange is under way.
  void finish_halo();

  Communicator& comm_;
  const Executor& executor_;
  RowPartition partition_;
  NodeLayout layout_;
  Buffer<double> column_sums_;
  Buffer<double> row_sums_;
  std::shared_ptr<void> pinned_rows_;  ///< A GPU's halos pass through here, so MPI need not know CUDA.
  std::size_t pinned_row_bytes_ = 0;
  /// The halo rows under way: where each belongs on the device, and where it arrives in pinned memory.
  std::vector<std::pair<std::span<std::byte>, std::span<std::byte>>> staged_halos_;
};

}  // namespace burnscape
