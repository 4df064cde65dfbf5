#pragma once

#include "model/data_mask.hpp"
#include "model/scenarios.hpp"
#include "plan/fire_plan.hpp"
#include "plan/passes.hpp"

namespace burnscape {

/// Every ignition under every scenario of its zone. A fire's id is its ignition's number times the number of
/// scenarios, plus its scenario's.
class ListedFires final : public FirePlan {
 public:
  /// The ignitions must outlive it. `zones` may be empty.
  ListedFires(const IgnitionSource& ignitions, ScenarioTable scenarios, ZoneMap zones,
              const DataMask& data_mask, std::uint64_t seed);

  [[nodiscard]] int passes() const override { return passes_.passes(); }
  [[nodiscard]] double share(int passes) const override {
    return static_cast<double>(passes) / passes_.passes();
  }
  std::int64_t open_stage(Range passes) override { return passes_.tasks_in(stage_ = passes); }
  [[nodiscard]] FireBatch batch_at(std::int64_t task) const override;

 private:
  const IgnitionSource& ignitions_;
  ScenarioTable scenarios_;
  ZoneMap zones_;
  DataMask data_mask_;  ///< Without its outlines.
  std::int64_t batches_per_block_;
  PassPlan passes_;
  Range stage_;
};

}  // namespace burnscape
