#include "plan/fire_plan.hpp"

#include <cmath>

namespace burnscape {
namespace {

class SingleFire final : public FirePlan {
 public:
  explicit SingleFire(Ignition fire) : fire_(std::move(fire)) {}
  [[nodiscard]] int passes() const override { return 1; }
  [[nodiscard]] double share(int passes) const override { return passes; }
  std::int64_t open_stage(Range /*passes*/) override { return 1; }
  [[nodiscard]] FireBatch batch_at(std::int64_t /*task*/) const override { return {fire_}; }

 private:
  Ignition fire_;
};

}  // namespace

int passes_within(const FirePlan& plan, int done, int goal, double share) {
  int end = done + 1;
  while (end < goal && plan.share(end + 1) <= share) ++end;
  return end;
}

int next_stage_end(const FirePlan& plan, int done, int goal, double seconds_left,
                   std::optional<double> whole_case_s) {
  if (std::isinf(seconds_left)) return goal;
  // A stage that the deadline interrupts adds nothing to the map, so a stage takes only part of the time.
  const double fitting = whole_case_s ? 0.6 * seconds_left / std::max(*whole_case_s, 1e-9) : 0;
  return passes_within(plan, done, goal, plan.share(done) + fitting);
}

std::unique_ptr<FirePlan> plan_only(FirePlan& whole, std::int64_t id) {
  const std::int64_t tasks = whole.open_stage({0, whole.passes()});
  for (std::int64_t task = 0; task < tasks; ++task) {
    for (const Ignition& fire : whole.batch_at(task)) {
      if (fire.number == id) return std::make_unique<SingleFire>(fire);
    }
  }
  return nullptr;
}

}  // namespace burnscape
