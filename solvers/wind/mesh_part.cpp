#include "solvers/wind/mesh_part.hpp"

#include "comm/collectives.hpp"

namespace burnscape {

MeshPart::MeshPart(Communicator& comm, const Executor& executor, RowPartition partition, int columns,
                   int levels)
    : comm_(comm),
      executor_(executor),
      partition_(std::move(partition)),
      layout_{columns, partition_.rows(), levels, partition_.first_row(comm.rank()),
              partition_.end_row(comm.rank())},
      column_sums_(executor.allocate<double>(layout_.places())),
      row_sums_(executor.allocate<double>(layout_.end_row - layout_.first_row)) {}

void MeshPart::start_halo(const HaloRows& rows) {
  Gpu* gpu = executor_.gpu();
  if (gpu == nullptr || comm_.size() == 1 || layout_.own().empty()) {
    start_halo_exchange(comm_, partition_, rows);
    return;
  }
  const std::size_t bytes = rows.first.size();
  if (bytes > pinned_row_bytes_) {
    pinned_rows_ = gpu->allocate_pinned(4 * bytes);
    pinned_row_bytes_ = bytes;
  }
  const auto pinned = [&](std::size_t index) {
    return std::span(static_cast<std::byte*>(pinned_rows_.get()) + index * bytes, bytes);
  };
  const HaloRows staged{pinned(0), pinned(1), pinned(2), pinned(3)};
  gpu->copy(staged.first.data(), rows.first.data(), bytes, Stream::main);
  gpu->copy(staged.last.data(), rows.last.data(), bytes, Stream::main);
  gpu->wait(Stream::main);
  start_halo_exchange(comm_, partition_, staged);
  if (layout_.first_row > 0) staged_halos_.emplace_back(rows.above, staged.above);
  if (layout_.end_row < layout_.rows) staged_halos_.emplace_back(rows.below, staged.below);
}

void MeshPart::finish_halo() {
  comm_.finish_transfers();
  if (staged_halos_.empty()) return;
  // The copies use the side stream, so that they overlap the kernel on the middle rows.
  for (const auto& [on_device, pinned] : std::exchange(staged_halos_, {})) {
    executor_.gpu()->copy(on_device.data(), pinned.data(), pinned.size(), Stream::side);
  }
  executor_.gpu()->wait(Stream::side);
}

double MeshPart::total() {
  executor_.run({0, layout_.first_row, 1, layout_.end_row}, 1, SumRows{sums(), row_sums_.data()});
  return ordered_sum(comm_, row_sums_.read());
}

}  // namespace burnscape
