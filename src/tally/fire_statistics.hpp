#pragma once

#include <array>
#include <map>

#include "tally/records.hpp"

namespace burnscape {

struct FireTotals {
  std::int64_t fires = 0;
  std::uint64_t weight = 0;
  std::int64_t burned_cells = 0;
  std::int64_t spread = 0;  ///< Fires that burned more than one cell.
  std::int64_t reached_edge = 0;
  std::int64_t spot_fires = 0;
  std::int64_t largest_cells = 0;
};

/// Sums up any number of fires in a fixed amount of memory.
class FireStatistics {
 public:
  void add(const FireRecord& fire, std::uint64_t weight);

  [[nodiscard]] const FireTotals& totals() const { return totals_; }
  /// Sizes in cells, each with the share of the fires' weight that is no larger.
  [[nodiscard]] std::vector<Vec2> size_curve() const;
  /// Ever larger random parts of the fires: their number, and their mean size in cells.
  [[nodiscard]] std::vector<Vec2> running_mean() const;

 private:
  struct Part {
    double fires = 0;
    double weight = 0;
    double weighted_cells = 0;
  };

  FireTotals totals_;
  std::map<int, double> weight_by_size_;  ///< In eight classes to a doubling.
  std::array<Part, 256> parts_{};
};

}  // namespace burnscape
