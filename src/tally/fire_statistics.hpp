#pragma once

#include <array>

#include "base/moments.hpp"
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

/// A SeasonTotal sums the fires of one synthetic season. A cell counts once for each fire that burned it.
struct SeasonTotal {
  std::int64_t season = 0;
  std::int64_t fires = 0;
  std::int64_t cells = 0;
  double value_change = 0;
};

/// FireStatistics summarises any number of fires in a fixed amount of memory.
class FireStatistics {
 public:
  /// `sampled` numbers what was drawn as one: the fire itself, or its synthetic season.
  void add(const FireRecord& fire, std::uint64_t weight, std::int64_t sampled);
  void add(const SeasonTotal& season);
  void add(const FireStatistics& other);

  [[nodiscard]] const Moments& fires_per_season() const { return fires_per_season_; }
  [[nodiscard]] const Moments& cells_per_season() const { return cells_per_season_; }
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

    void add(const Part& more) {
      *this = {fires + more.fires, weight + more.weight, weighted_cells + more.weighted_cells};
    }
  };

  FireTotals totals_;
  Moments fires_per_season_;
  Moments cells_per_season_;
  std::array<double, 512> weight_by_size_{};  ///< By size class, with eight classes to a doubling.
  std::array<Part, 256> parts_{};
};

}  // namespace burnscape
