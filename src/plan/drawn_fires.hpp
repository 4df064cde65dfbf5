#pragma once

#include "model/scenarios.hpp"
#include "plan/fire_plan.hpp"

namespace burnscape {

/// A DrawnFire is one random fire, with its ignition cell and its weather scenario.
struct DrawnFire {
  Cell cell;
  std::int32_t number = 0;
  std::int32_t scenario = 0;

  [[nodiscard]] Cell origin() const { return cell; }
};

/// A SeasonCalendar assigns fires to seasons by a Poisson process: the waits between fires are exponential,
/// -ln(1 - u) / fires_per_season seasons for a uniform u. Fires and seasons count from 0.
class SeasonCalendar {
 public:
  SeasonCalendar() = default;
  SeasonCalendar(std::int64_t seasons, double fires_per_season, std::uint64_t seed);

  [[nodiscard]] std::int64_t seasons() const { return std::ssize(ends_); }
  [[nodiscard]] std::int64_t fires_in_first(std::int64_t seasons) const {
    return seasons > 0 ? ends_[seasons - 1] : 0;
  }
  [[nodiscard]] std::int64_t season_of(std::int64_t fire) const {
    return std::ranges::upper_bound(ends_, fire) - ends_.begin();
  }

 private:
  std::vector<std::int32_t> ends_;  ///< The number of fires up to the end of each season.
};

/// DrawnFires is the plan for random fires. The first passes hold the first fires or seasons, and so are an
/// independent sample too. Each pass adds a fifth more. Batches are formed from all the fires of a stage.
class DrawnFires final : public FirePlan {
 public:
  DrawnFires(std::vector<DrawnFire> fires, const SeasonCalendar& calendar, const ScenarioTable& scenarios,
             int batch_size);

  [[nodiscard]] int passes() const override { return static_cast<int>(ends_.size()) - 1; }
  [[nodiscard]] double share(int passes) const override { return ends_[passes].share; }
  std::int64_t open_stage(Range passes) override;
  [[nodiscard]] FireBatch batch_at(std::int64_t task) const override;

 private:
  struct PassEnd {
    std::int64_t fires = 0;
    double share = 0;
  };

  std::vector<DrawnFire> fires_;  ///< The open stage's fires come first, batch by batch.
  std::vector<PassEnd> ends_;
  std::vector<int> place_in_order_;  ///< Each scenario's position in the burning order.
  int batch_size_;
  std::vector<std::int32_t> batch_starts_;
};

}  // namespace burnscape
