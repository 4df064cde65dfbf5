#pragma once

#include "core/footprint.hpp"
#include "core/scenarios.hpp"
#include "plan/fire_plan.hpp"
#include "plan/passes.hpp"

namespace burnscape {

/// Every ignition under every scenario of its zone. A fire's id is its ignition's number times the number of
/// scenarios, plus its scenario's.
class ListedFires final : public FirePlan {
 public:
  /// The ignitions must outlive it. `zones` may be empty.
  ListedFires(const IgnitionSource& ignitions, ScenarioTable scenarios, ZoneMap zones,
              const Footprint& footprint, std::uint64_t seed);

  [[nodiscard]] int passes() const override { return passes_.passes(); }
  [[nodiscard]] double share(int passes) const override {
    return static_cast<double>(passes) / passes_.passes();
  }
  std::int64_t open_stage(Range passes) override { return passes_.turns_in(stage_ = passes); }
  [[nodiscard]] Cluster cluster_at(std::int64_t turn) const override;

 private:
  const IgnitionSource& ignitions_;
  ScenarioTable scenarios_;
  ZoneMap zones_;
  Footprint footprint_;  ///< Without its outlines.
  std::int64_t clusters_per_block_;
  PassPlan passes_;
  Range stage_;
};

}  // namespace burnscape
