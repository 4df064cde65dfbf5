#pragma once

#include "model/spread_days.hpp"
#include "plan/drawn_fires.hpp"

namespace burnscape {

/// A CoursedPlan is another plan whose fires each draw their days from Burn-P3's tables.
class CoursedPlan final : public FirePlan {
 public:
  CoursedPlan(std::unique_ptr<FirePlan> plan, DayDraws draws, ScenarioTable scenarios,
              SeasonCalendar calendar)
      : plan_(std::move(plan)),
        draws_(std::move(draws)),
        scenarios_(std::move(scenarios)),
        calendar_(std::move(calendar)) {}

  [[nodiscard]] int passes() const override { return plan_->passes(); }
  [[nodiscard]] double share(int passes) const override { return plan_->share(passes); }
  std::int64_t open_stage(Range passes) override { return plan_->open_stage(passes); }
  [[nodiscard]] FireBatch batch_at(std::int64_t task) const override {
    FireBatch batch = plan_->batch_at(task);
    for (Ignition& fire : batch) {
      FireCourse course = draws_.course_of(fire.number, scenarios_[fire.scenario].zone);
      course.season = static_cast<std::int32_t>(calendar_.season_of(fire.number));
      fire.course = std::make_shared<const FireCourse>(std::move(course));
    }
    return batch;
  }

 private:
  std::unique_ptr<FirePlan> plan_;
  DayDraws draws_;
  ScenarioTable scenarios_;
  SeasonCalendar calendar_;
};

}  // namespace burnscape
