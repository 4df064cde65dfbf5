#include "plan/fire_plan.hpp"

#include <cmath>

namespace burnscape {
namespace {

class SingleFire final : public FirePlan {
 public:
  explicit SingleFire(Ignition fire) : fire_(std::move(fire)) {}
  [[nodiscard]] int passes() const override { return 1; }
  [[nodiscard]] double share(int passes) const override { return passes; }
  std::int64_t open_stage(Communicator& /*comm*/, Range /*passes*/) override { return 1; }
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

std::optional<Ignition> FirePlan::find_fire(Communicator& comm, std::int64_t id) {
  const std::int64_t tasks = open_stage(comm, {0, passes()});
  for (std::int64_t task = 0; task < tasks; ++task) {
    for (const Ignition& fire : batch_at(task)) {
      if (fire.number == id) return fire;
    }
  }
  return std::nullopt;
}

std::vector<std::int64_t> growing_passes(std::int64_t whole, std::int64_t fewest) {
  std::vector<std::int64_t> ends;
  for (std::int64_t end = whole; ends.empty() || (end >= fewest && end >= whole / 4096); end = end * 5 / 6)
    ends.push_back(end);
  ends.push_back(0);
  std::ranges::reverse(ends);
  return ends;
}

std::unique_ptr<FirePlan> plan_only(Ignition fire) { return std::make_unique<SingleFire>(std::move(fire)); }

}  // namespace burnscape
