#pragma once

#include <algorithm>
#include <vector>

#include "model/fires.hpp"

namespace burnscape {

/// EnsembleArrivals holds the time at which each member of an ensemble reached each cell of a box.
class EnsembleArrivals {
 public:
  EnsembleArrivals(Box box, int members)
      : box_(box), members_(members), minutes_(box.area() * members, INFINITY) {}

  void add(int member, const Raster<float>& minutes) {
    for_each_cell(intersection(box_, minutes.box()), [&](Cell cell) {
      if (minutes[cell] != no_data_value) minutes_[box_.index_of(cell) * members_ + member] = minutes[cell];
    });
  }

  /// Sorts each cell's times. Call it after the last `add`, and before asking for a map.
  void sort() {
    for (auto first = minutes_.begin(); first != minutes_.end(); first += members_)
      std::sort(first, first + members_);
  }

  [[nodiscard]] Raster<float> probability_by(float minutes) const {
    return tabulate(box_, [&](Cell cell) {
      const std::span<const float> times = at(cell);
      return static_cast<float>(std::ranges::upper_bound(times, minutes) - times.begin()) /
             static_cast<float>(members_);
    });
  }

  /// Returns the first time by which a percentage of the members has arrived, or no data if fewer ever do.
  [[nodiscard]] Raster<float> percentile(double percent) const {
    const int rank = std::max(1, static_cast<int>(std::ceil(percent / 100 * members_ - 1e-9)));
    return tabulate(
        box_, [&](Cell cell) { return std::isinf(at(cell)[rank - 1]) ? no_data_value : at(cell)[rank - 1]; });
  }

 private:
  [[nodiscard]] std::span<const float> at(Cell cell) const {
    return std::span(minutes_).subspan(box_.index_of(cell) * members_, members_);
  }

  Box box_;
  int members_;
  std::vector<float> minutes_;
};

}  // namespace burnscape
