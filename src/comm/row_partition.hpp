#pragma once

#include <algorithm>
#include <vector>

#include "base/geometry.hpp"
#include "comm/communicator.hpp"

namespace burnscape {

/// A RowPartition gives each rank a consecutive run of the rows of a mesh. A run may be empty.
class RowPartition {
 public:
  /// `starts` holds each rank's first row, and then the number of rows.
  explicit RowPartition(std::vector<int> starts) : starts_(std::move(starts)) {}

  [[nodiscard]] int rows() const { return starts_.back(); }
  [[nodiscard]] int first_row(int rank) const { return starts_[rank]; }
  [[nodiscard]] int end_row(int rank) const { return starts_[rank + 1]; }
  [[nodiscard]] int owner(int row) const {
    return static_cast<int>(std::ranges::upper_bound(starts_, row) - starts_.begin()) - 1;
  }

  /// Returns the partition of the next coarser mesh: the even rows, with the same owners, and a boundary row.
  [[nodiscard]] RowPartition coarsened() const {
    std::vector<int> starts = starts_;
    for (int& start : starts) start = start == rows() ? rows() / 2 + 1 : (start + 1) / 2;
    return RowPartition(std::move(starts));
  }

 private:
  std::vector<int> starts_;
};

/// HaloRows locates a rank's first and last rows, which it sends, and the halo rows that it receives.
struct HaloRows {
  std::span<std::byte> above;
  std::span<std::byte> first;
  std::span<std::byte> last;
  std::span<std::byte> below;
};

/// Starts filling the halo rows from the ranks that own them. The caller must call `finish_transfers`.
inline void start_halo_exchange(Communicator& comm, const RowPartition& partition, const HaloRows& rows) {
  const int first = partition.first_row(comm.rank());
  const int end = partition.end_row(comm.rank());
  std::vector<Transfer> sends;
  std::vector<Transfer> receives;
  if (first < end && first > 0) {
    sends.push_back({partition.owner(first - 1), rows.first});
    receives.push_back({partition.owner(first - 1), rows.above});
  }
  if (first < end && end < partition.rows()) {
    sends.push_back({partition.owner(end), rows.last});
    receives.push_back({partition.owner(end), rows.below});
  }
  comm.start_transfers(sends, receives);
}

}  // namespace burnscape
