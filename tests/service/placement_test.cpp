#include <gmock/gmock.h>

#include "tests/support/simulated_cloud.hpp"

namespace burnscape::test {
namespace {

class Placement : public ::testing::Test {
 protected:
  /// Places a job that takes `work_s` on one core, and a tenth of that for its smallest map.
  bool place(const std::string& id, double work_s, double deadline_s, double now_s = 0) {
    return planner.place({id, deadline_s, {work_s, work_s / 4}, {work_s / 10, work_s / 40}}, now_s);
  }
  /// Dispatches, and returns the jobs that were launched, each as "job@worker".
  std::vector<std::string> start(double now_s) {
    std::vector<std::string> launched;
    for (const Worker* worker : planner.dispatch(now_s)) {
      const std::string id = worker->task.value_or(Task{}).id;
      launched.push_back(id + "@" + std::to_string(worker->number));
      planner.begin(id, now_s + (worker->is_up ? 0 : 100));
    }
    return launched;
  }
  using Launched = std::vector<std::string>;

  Planner planner{{{.cores = 1, .max_workers = 2, .idle_s = 1e9, .startup_s = 100},
                   {.cores = 4, .idle_s = 1e9, .startup_s = 100}},
                  {1, 0}};
};

TEST_F(Placement, ARunningWorkerComesFirstAndThenTheSmallestFlavourThatIsInTime) {
  EXPECT_TRUE(place("a", 400, 500));
  EXPECT_TRUE(place("b", 400, 900));
  EXPECT_TRUE(place("c", 400, 499));
  EXPECT_TRUE(place("d", 40, 9000));
  EXPECT_FALSE(place("e", 4000, 600));
  ASSERT_EQ(planner.workers().size(), 2);
  EXPECT_EQ(planner.workers().back().flavour, 1);
  EXPECT_EQ(start(0), (Launched{"a@1", "c@2"}));
  EXPECT_EQ(planner.workers().back().queue.back().id, "d");
}

TEST_F(Placement, AFreeWorkerTakesTheWaitingJobWithTheTightestDeadline) {
  place("a", 400, 500);
  place("loose", 100, 5000);
  place("tight", 100, 700);
  place("b", 400, 550);
  EXPECT_EQ(start(0), (Launched{"a@1", "b@2"}));
  planner.remove("b", 150);
  EXPECT_EQ(start(150), Launched{"tight@2"});
}

TEST_F(Placement, AFailedWorkersJobGoesFirstAndElsewhere) {
  place("a", 400, 5000);
  place("b", 400, 5000);
  start(0);
  planner.fail("a", 200);
  EXPECT_EQ(start(200), Launched{"a@2"});
}

TEST_F(Placement, AJobBehindOneThatOverrunsIsMoved) {
  place("a", 400, 5000);
  start(0);
  place("b", 400, 1200, 1);
  planner.review(500);
  EXPECT_EQ(start(500), Launched{});
  planner.review(690);
  EXPECT_EQ(start(690), Launched{"b@2"});
}

TEST_F(Placement, SlowdownAndStartUpAreLearned) {
  for (int job = 0; job < 30; ++job) {
    const double now_s = job * 2e9;
    std::ignore = planner.dispatch(now_s);
    place("a", 100, now_s + 1e4, now_s);
    std::ignore = planner.dispatch(now_s);
    planner.begin("a", now_s + 40);
    planner.learn("a", now_s + 240);
    planner.remove("a", now_s + 240);
  }
  EXPECT_NEAR(planner.flavours()[0].slowdown, 2, 0.01);
  EXPECT_NEAR(planner.flavours()[0].startup_s, 40, 0.1);
}

TEST(SimulatedCloud, NoAcceptedJobIsLate) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const SimulatedCloud::Result result = SimulatedCloud({20, 1.0 + seed % 4, false, seed}).run();
    EXPECT_GT(result.accepted, 10);
    EXPECT_EQ(result.late, 0);
  }
}

}  // namespace
}  // namespace burnscape::test
