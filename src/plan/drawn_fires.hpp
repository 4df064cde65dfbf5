#pragma once

#include "model/scenarios.hpp"
#include "plan/fire_plan.hpp"

namespace burnscape {

struct DrawnFire {
  Cell cell;
  std::int32_t number = 0;
  std::int32_t scenario = 0;

  [[nodiscard]] Cell origin() const { return cell; }
};

/// When the fires of a case come, in seasons of a Poisson process.
class SeasonCalendar {
 public:
  SeasonCalendar() = default;
  SeasonCalendar(std::int64_t seasons, double fires_per_season, std::uint64_t seed);

  [[nodiscard]] std::int64_t seasons() const { return std::ssize(ends_); }
  [[nodiscard]] std::int64_t fires_in_first(std::int64_t seasons) const {
    return seasons > 0 ? ends_[seasons - 1] : 0;
  }
  /// Both count from 0.
  [[nodiscard]] std::int64_t season_of(std::int64_t fire) const;

 private:
  std::vector<std::int32_t> ends_;
};

/// Random fires. The first passes are the first fires, or the first seasons, so they too are independent of
/// each other. Each pass adds a fifth to those before it. Clusters are formed from all the fires of a stage.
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

  std::vector<DrawnFire> fires_;  ///< The open stage's come first, by cluster.
  std::vector<PassEnd> ends_;
  std::vector<int> place_in_order_;  ///< By scenario.
  int batch_size_;
  std::vector<std::int32_t> batch_starts_;
};

}  // namespace burnscape
