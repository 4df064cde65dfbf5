#pragma once

#include "model/scenarios.hpp"
#include "model/spread_days.hpp"
#include "plan/fire_plan.hpp"
#include "plan/season_calendar.hpp"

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
  std::int64_t open_stage(Communicator& comm, Range passes) override {
    return plan_->open_stage(comm, passes);
  }
  std::deque<Range> fetch(Communicator& comm, std::deque<Range> queue, std::int64_t max_sent) override {
    return plan_->fetch(comm, std::move(queue), max_sent);
  }
  [[nodiscard]] FireBatch batch_at(std::int64_t task) const override {
    FireBatch batch = plan_->batch_at(task);
    for (Ignition& fire : batch) add_course(fire);
    return batch;
  }
  [[nodiscard]] std::optional<Ignition> find_fire(Communicator& comm, std::int64_t id) override {
    std::optional<Ignition> fire = plan_->find_fire(comm, id);
    if (fire) add_course(*fire);
    return fire;
  }

 private:
  void add_course(Ignition& fire) const {
    FireCourse course = draws_.course_of(fire.number, scenarios_[fire.scenario].zone);
    course.season = static_cast<std::int32_t>(calendar_.season_of(fire.number));
    fire.course = std::make_shared<const FireCourse>(std::move(course));
  }

  std::unique_ptr<FirePlan> plan_;
  DayDraws draws_;
  ScenarioTable scenarios_;
  SeasonCalendar calendar_;
};

}  // namespace burnscape
