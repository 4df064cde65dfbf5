#pragma once

#include "model/data_mask.hpp"
#include "model/scenarios.hpp"
#include "plan/fire_plan.hpp"

namespace burnscape {

/// A PassPlan divides a case's batches into passes, each a thin stratified sample of the whole map.
///
/// Batches are grouped along their space-filling curve, with one member for each pass, and a random rotation
/// of each group assigns its members to passes. So every batch is equally likely to be in the first k passes,
/// which lie evenly along the curve. Changing this order changes the checkpoint format.
class PassPlan {
 public:
  PassPlan(std::int64_t batches, std::uint64_t seed);

  [[nodiscard]] int passes() const { return passes_; }

  /// Returns a stage's number of tasks. They follow the curve across all its passes, and so share links.
  [[nodiscard]] std::int64_t tasks_in(Range stage) const { return stage.size() * groups_; }
  /// Returns the index of a task's batch, or nothing where the last group is too short to fill the task.
  [[nodiscard]] std::optional<std::int64_t> batch_at(Range stage, std::int64_t task) const;

 private:
  std::int64_t batches_;
  std::uint64_t seed_;
  int passes_;
  std::int64_t groups_;
};

/// ListedFires is the plan that burns every ignition under every scenario of its zone. A fire's id is its
/// ignition's number times the number of scenarios, plus its scenario's number.
class ListedFires final : public FirePlan {
 public:
  /// The ignitions must outlive the plan. `zones` may be empty.
  ListedFires(const IgnitionSource& ignitions, ScenarioTable scenarios, ZoneMap zones,
              const DataMask& data_mask, std::uint64_t seed);

  [[nodiscard]] int passes() const override { return passes_.passes(); }
  [[nodiscard]] double share(int passes) const override {
    return static_cast<double>(passes) / passes_.passes();
  }
  std::int64_t open_stage(Communicator& /*comm*/, Range passes) override {
    return passes_.tasks_in(stage_ = passes);
  }
  [[nodiscard]] FireBatch batch_at(std::int64_t task) const override;

 private:
  const IgnitionSource& ignitions_;
  ScenarioTable scenarios_;
  ZoneMap zones_;
  DataMask data_mask_;  ///< This copy has the tiles' facts but not their outlines.
  std::int64_t batches_per_block_;
  PassPlan passes_;
  Range stage_;
};

}  // namespace burnscape
