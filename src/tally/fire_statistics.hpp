#pragma once

#include <array>
#include <map>

#include "tally/records.hpp"

namespace burnscape {

/// FireTotals are the sums over a set of fires that a run's summary reports.
struct FireTotals {
  std::int64_t fires = 0;
  std::uint64_t weight = 0;
  std::int64_t burned_cells = 0;
  std::int64_t spread = 0;  ///< Fires that burned more than one cell.
  std::int64_t reached_edge = 0;
  std::int64_t spot_fires = 0;
  std::int64_t largest_cells = 0;
};

/// FireStatistics summarises any number of fires in a fixed amount of memory.
class FireStatistics {
 public:
  void add(const FireRecord& fire, std::uint64_t weight);

  [[nodiscard]] const FireTotals& totals() const { return totals_; }
  /// Returns the cumulative distribution of fire size: sizes in cells, each with the share of the weight at
  /// or below it.
  [[nodiscard]] std::vector<Vec2> size_curve() const;
  /// Returns how the mean size converges: for ever larger random subsets, the number of fires and their mean
  /// size in cells.
  [[nodiscard]] std::vector<Vec2> running_mean() const;

 private:
  struct Part {
    double fires = 0;
    double weight = 0;
    double weighted_cells = 0;
  };

  FireTotals totals_;
  std::map<int, double> weight_by_size_;  ///< Keyed by size class, with eight classes to a doubling.
  std::array<Part, 256> parts_{};
};

}  // namespace burnscape
