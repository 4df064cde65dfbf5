#pragma once

#include "model/scenarios.hpp"
#include "plan/fire_plan.hpp"
#include "plan/season_calendar.hpp"
#include "run/fire_slices.hpp"

namespace burnscape {

/// DrawnFires is the plan for random fires. The first passes hold the first fires or seasons, and so are an
/// independent sample too. Each pass adds a fifth more. Batches are formed from all the fires of a stage.
///
/// No batch crosses a border of `scenario_blocks`, so each rank keeps the fires of a run of those blocks, and
/// forms their batches alone. It sends a batch to another rank when that rank is about to burn it.
class DrawnFires final : public FirePlan {
 public:
  /// Collective. `reserve` is given the most memory that any rank will hold, before it is taken.
  DrawnFires(Communicator& comm, const FireSlices& fires, Box grid, const SeasonCalendar& calendar,
             const ScenarioTable& scenarios, int batch_size, const std::function<void(std::size_t)>& reserve);

  [[nodiscard]] int passes() const override { return static_cast<int>(ends_.size()) - 1; }
  [[nodiscard]] double share(int passes) const override { return ends_[passes].share; }
  std::int64_t open_stage(Communicator& comm, Range passes) override;
  std::deque<Range> fetch(Communicator& comm, std::deque<Range> queue, std::int64_t max_sent) override;
  [[nodiscard]] FireBatch batch_at(std::int64_t task) const override;
  [[nodiscard]] std::optional<Ignition> find_fire(Communicator& comm, std::int64_t id) override;

  /// This is a fire and, at most, the start of a batch.
  static constexpr std::size_t bytes_per_fire = sizeof(DrawnFire) + sizeof(std::int32_t);

 private:
  struct PassEnd {
    std::int64_t fires = 0;
    double share = 0;
  };
  /// A SentFire is a fire on its way to the rank that burns it.
  struct SentFire {
    std::int32_t task;
    DrawnFire fire;
  };

  [[nodiscard]] std::span<const DrawnFire> own_batch(std::int64_t task) const;

  std::vector<DrawnFire> fires_;  ///< This rank's. Those of the open stage come first, batch by batch.
  std::vector<PassEnd> ends_;
  std::vector<int> place_in_order_;  ///< Each scenario's position in the burning order.
  int batch_size_;
  std::vector<std::int32_t> batch_starts_;
  std::vector<std::int64_t> first_tasks_;  ///< Each rank's first task, and then the number of tasks.
  Range own_tasks_;
  std::vector<SentFire> fetched_;  ///< In order of task.
};

}  // namespace burnscape
