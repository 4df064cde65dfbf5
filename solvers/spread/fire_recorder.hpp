#pragma once

#include "kernels/spread/period_spread.hpp"
#include "solvers/spread/fire_window.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// A BurnedFire is what a front engine knows of a fire on the map, once it has burned.
struct BurnedFire {
  const Ignition& ignition;
  const FireWindow& window;
  std::span<const PendingIgnition> embers;    ///< These include all that started a spot fire.
  std::span<const std::int64_t> daily_cells;  ///< If the fire has a course, its area after each period.
  bool reached_edge;
};

/// A FireRecorder turns a batch's fires into products, one fire at a time, whichever back end burned them.
class FireRecorder {
 public:
  explicit FireRecorder(const BurnOptions& options) : options_(options) {}

  void begin_batch() { batch_counts_ = {}; }
  void add(const BurnedFire& fire, const SpreadProblem& problem, Tally& tally);

 private:
  void add_course(const BurnedFire& fire, Tally& tally) const;
  /// Also lists their embers, if arrival times are kept.
  std::uint32_t count_spot_fires(const BurnedFire& fire, const SpreadProblem& problem, Tally& tally) const;

  const BurnOptions& options_;
  CountTiles batch_counts_;  ///< The batch's fires so far in each cell. Only the sums of squares need them.
};

}  // namespace burnscape
