#pragma once

#include "solvers/spread/fire_effects.hpp"
#include "solvers/spread/spread_problem.hpp"
#include "tally/tally.hpp"

namespace burnscape {

SumPlan sum_plan_of(const SpreadProblem& problem, const Products& products);

/// A BatchOutcome gathers what up to `batch_lanes` fires did, from any engine, and adds it to a tally. Its
/// masks have a bit for each lane.
class BatchOutcome {
 public:
  BatchOutcome(const SpreadProblem& problem, const Products& products, Tally& tally)
      : problem_(problem), tally_(tally), plan_(sum_plan_of(problem, products)) {
    fire_sums.resize(std::size_t{batch_lanes} * plan_.fire_sums());
    if (products.has_effects()) effects_ = std::make_unique<FireEffects>(products);
  }

  std::uint32_t is_fire = 0;  ///< The ignitions that lie on the map. The others get no record.
  std::uint32_t reached_edge = 0;
  std::array<std::int64_t, batch_lanes> cells{};
  std::array<std::uint32_t, batch_lanes> spot_fires{};
  std::map<std::int64_t, std::uint32_t> assets_hit;  ///< The fires that hit each asset.
  std::vector<unsigned long long> fire_sums;         ///< Indexed by sum * batch_lanes + lane.

  [[nodiscard]] const SumPlan& plan() const { return plan_; }
  /// Returns whether `add` has anything to do.
  [[nodiscard]] bool wants_cells() const { return plan_.wants_any() || effects_; }

  /// Makes the storage tile that holds a cell the current one. It is cheap while the tile stays the same.
  void move_to(Cell cell) {
    if (!tile_.contains(cell)) open_tile(cell);
  }
  /// Returns the count of the fires that burned a cell of the current tile.
  [[nodiscard]] std::uint32_t* count_at(Cell cell) const { return counts_ + tile_.index_of(cell); }
  /// Adds a cell of the current tile to the plan's sums. The view's lanes begin at `first_lane` of the batch.
  template <class Tick, int lanes>
  void add(const CellBurn<Tick, lanes>& burn, int first_lane = 0) {
    accumulate(burn, problem_.weight, plan_, Sums{tile_, layers_.data(), fire_sums.data(), first_lane});
    if (effects_) effects_->add(burn, first_lane);
  }
  /// Counts and adds a cell that one fire burned, for the engines that hold fires apart.
  void add_one(int lane, Cell cell, std::uint32_t arrival, std::uint32_t flame_cm, std::uint32_t earlier) {
    move_to(cell);
    ++*count_at(cell);
    ++cells[lane];
    const std::uint32_t left = at_ignition_ - arrival;
    add(CellBurn<std::uint32_t, 1>{cell, &left, &flame_cm, at_ignition_, 1, earlier}, lane);
  }

  /// Adds the fires' records to the tally. Call it once, last.
  void finish(std::span<const Ignition> fires) const;

 private:
  struct Sums {
    Box tile;
    std::uint64_t* const* layers;
    unsigned long long* by_fire;
    int first_lane;

    void add_to_cell(Cell cell, int layer, std::uint64_t value) const {
      layers[layer][tile.index_of(cell)] += value;
    }
    void add_to_fire(int lane, int sum, std::uint64_t value) const {
      by_fire[sum * batch_lanes + first_lane + lane] += value;
    }
  };

  void open_tile(Cell cell);

  const SpreadProblem& problem_;
  Tally& tally_;
  SumPlan plan_;
  std::uint32_t at_ignition_ = problem_.duration_ticks() + 1;
  Box tile_;
  std::uint32_t* counts_ = nullptr;
  std::vector<std::uint64_t*> layers_;
  std::unique_ptr<FireEffects> effects_;
};

}  // namespace burnscape
