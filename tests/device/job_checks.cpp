// These checks burn whole jobs of every kind on a GPU, in good conditions and bad, and require the CPU's
// answer.
#include <random>

#include "plan/ignition_lattice.hpp"
#include "run/gpu_trials.hpp"
#include "solvers/automaton/automaton_engine.hpp"
#include "solvers/spread/gpu_launch.hpp"
#include "tests/device/checks.hpp"
#include "tests/device/drivers.hpp"
#include "tests/device/jobs.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

std::vector<JobKind> small_jobs() {
  return {
      {.name = "dense fires", .every = 2, .hours = 0.7},
      {.name = "scenarios in terrain wind",
       .every = 4,
       .hours = 0.7,
       .scenarios = 2,
       .flames = true,
       .terrain_wind = true},
      {.name = "changing weather", .every = 8, .hours = 1, .periods = 4, .flames = true},
      {.name = "own weather", .every = 8, .hours = 0.7, .terrain_wind = true, .own_weather = true},
      {.name = "seasons", .every = 8, .hours = 1.2, .periods = 4, .flames = true, .seasons = true},
      {.name = "Canadian fuels", .every = 8, .hours = 0.7, .periods = 2, .flames = true, .canadian = true},
      {.name = "each fire's own cells", .every = 8, .hours = 1, .flames = true, .own_cells = true}};
}

/// A SmallJob lies across two storage tiles, and knows the CPU's answer.
struct SmallJob {
  explicit SmallJob(const JobKind& kind, std::uint64_t seed = 11)
      : landscape(*synthetic::patchy_landscape({270, 16, 30, seed, 300, true})), job(kind, landscape) {}

  HeldLandscape landscape;
  DeviceJob job;
  Tally expected = job.burn(*make_cpu_engine(job.problems(), job.options()));

  /// Returns the batches that were left to the CPU.
  std::int64_t check(Gpu& gpu, const GpuSettings& settings) const {
    const Tally found = job.burn(*make_gpu_engine(gpu, settings, job.problems(), job.options()));
    require_same(found, expected, job.grid());
    return found.batches_left_to_cpu;
  }
};

void check_on_ample_device(const JobKind& kind, Gpu& gpu) {
  const SmallJob small(kind);
  gpu.usage = {};
  require(small.check(gpu, {ample_bytes}) == 0 && gpu.usage.fire_launches > 0, "some burned on the CPU");
  require(gpu.usage.ground_tiles == 2, "each of the two tiles should go to the device once");
  require(small.check(gpu, {ample_bytes, 0, 256}) == 0 && gpu.usage.retries > 0,
          "fires should outgrow a tiny room");
}

void check_on_tiny_devices(const JobKind& kind) {
  const SmallJob small(kind);
  std::int64_t left = 0;
  for (const double megabytes : {0.1, 5.0, 15.0, 45.0, 70.0}) {
    std::unique_ptr<GpuDriver> driver = open_gpu(0);
    const double share = megabytes * 1e6 / static_cast<double>(driver->free_bytes());
    Gpu gpu(std::move(driver), share);
    left += small.check(gpu, {gpu.budget_bytes(), 0.15, 4096});
  }
  require(left > 0, "the smallest device should leave fires to the CPU");
}

/// Calls `work` with each of its allocations failing in turn, until it needs no more than those that succeed.
void fail_each_allocation(const std::function<void(Gpu&)>& work) {
  for (std::int64_t failing = 0;; ++failing) {
    Gpu gpu(std::make_unique<FailingDriver>(failing));
    work(gpu);
    if (gpu.usage.allocations < failing)
      return require(failing > 5, "there were too few allocations to fail");
  }
}

void check_failing_allocations(const JobKind& kind) {
  const SmallJob small(kind);
  fail_each_allocation([&](Gpu& gpu) { small.check(gpu, {ample_bytes}); });
}

void check_stops(const JobKind& kind) {
  const SmallJob small(kind);
  const auto halfway = static_cast<int>(small.job.batches().size() / 2);
  for (const auto& [ranks, interruption] : {std::pair(2, Interruption{}),
                                            {1, {Interruption::Kind::signal, halfway}},
                                            {1, {Interruption::Kind::deadline, halfway + 1}}})
    require_same(burn_through_driver(small.job, BackendChoice::cuda, ranks, interruption), small.expected,
                 small.job.grid());
}

/// The wind and the automaton go on in the host's memory when the device has none.
void check_failing_trials(Gpu* /*gpu*/) {
  run_as_thread_ranks(1, [](Communicator& alone) {
    for (const Trial trial : {Trial::wind, Trial::automaton})
      fail_each_allocation([&](Gpu& gpu) { run_trial(gpu, trial, alone); });
  });
}

void launches_can_be_stopped(Gpu* gpu) {
  const ComputedLandscape plain({200, 200, 30, {}, ""}, [](Cell) { return LandCell{Ground::mapped, 4}; });
  const SpreadProblem problem = dry_problem(plain, 10, 0, 15 * units::hour);
  const IgnitionLattice ignitions(plain.grid().box(), IgnitionsEvery{50});
  for (const GpuWork work : {GpuWork::narrow_lanes, GpuWork::fronts}) {
    gpu->usage = {};
    BurnOptions options;
    options.heartbeat = [&](std::int64_t /*cells*/) {
      if (gpu->usage.fire_launches > 0) throw std::range_error("stopped");
    };
    const auto engine = make_gpu_engine(*gpu, {ample_bytes, 1, 1U << 17, work}, problem, options);
    try {
      burn_all(*engine, ignitions);
      require(false, "the heartbeat was not called while a launch burned");
    } catch (const std::range_error&) {
      require(engine->take_tally().counts.bytes() == 0, "the launch ran to its end");
    }
  }
}

void launches_do_not_follow_periods(Gpu* gpu) {
  const auto launches_for = [&](int periods) {
    gpu->usage = {};
    SmallJob({.every = 16, .hours = 3, .periods = periods}).check(*gpu, {ample_bytes, 1});
    return gpu->usage.launches;
  };
  require(launches_for(2) == launches_for(20), "more periods took more launches");
}

void a_warm_engine_allocates_nothing(Gpu* gpu) {
  const SmallJob small(small_jobs()[2]);
  const auto engine = make_gpu_engine(*gpu, {ample_bytes}, small.job.problems(), small.job.options());
  small.job.burn(*engine);
  gpu->usage = {};
  require_same(small.job.burn(*engine), small.expected, small.job.grid());
  require(gpu->usage.allocations == 0 && gpu->usage.ground_tiles == 0,
          "the second run allocated memory, or sent a tile again");
}

/// Races show only when every warp is busy, so each job is repeated until it fills the device.
void check_under_stress(const JobKind& kind, Gpu& gpu) {
  std::mt19937 random(1);
  for (int round = 0; round < 4; ++round) {
    const SmallJob small(kind, 11 + round);
    const DeviceJob& job = small.job;
    const bool by_lanes = kind.periods == 1 && can_use_lanes(job.problems().front(), job.options());
    const std::size_t blocks = by_lanes ? job.batches().size() : small.expected.fires.size();
    std::vector<FireBatch> batches;
    for (std::size_t copy = 0; copy <= 3 *
                                           static_cast<std::size_t>(resident_blocks(
                                               gpu, by_lanes ? GpuWork::narrow_lanes : GpuWork::fronts)) /
                                           blocks;
         ++copy)
      std::ranges::copy(job.batches(), std::back_inserter(batches));
    std::ranges::shuffle(batches, random);
    const auto burn = [&](SpreadEngine& engine) {
      burn_each(engine, batches);
      Tally tally = engine.take_tally();
      tally.sort_by_ignition();
      return tally;
    };
    const GpuSettings tiny{gpu.budget_bytes(), 0.02 * static_cast<double>(random() % 8), 256U << random() % 4,
                           GpuWork::narrow_lanes};
    require_same(burn(*make_gpu_engine(gpu, tiny, job.problems(), job.options())),
                 burn(*make_cpu_engine(job.problems(), job.options())), job.grid());
  }
}

}  // namespace

std::vector<DeviceCheck> job_checks() {
  std::vector<DeviceCheck> checks{
      {"stops", "a launch ends at the stop flag", launches_can_be_stopped},
      {"jobs", "launches do not grow with the periods", launches_do_not_follow_periods},
      {"jobs", "a warm engine allocates nothing", a_warm_engine_allocates_nothing},
      {"faults", "wind and automaton, with each allocation failing", check_failing_trials}};
  for (const JobKind& kind : small_jobs()) {
    checks.push_back({"jobs", kind.name, [kind](Gpu* gpu) { check_on_ample_device(kind, *gpu); }});
    checks.push_back(
        {"faults", kind.name + ", on tiny devices", [kind](Gpu*) { check_on_tiny_devices(kind); }});
    checks.push_back({"faults", kind.name + ", with each allocation failing",
                      [kind](Gpu*) { check_failing_allocations(kind); }});
    checks.push_back(
        {"stops", kind.name + ", on ranks, stopped and resumed", [kind](Gpu*) { check_stops(kind); }});
    checks.push_back({"stress", kind.name + ", in tiny rooms on a full device",
                      [kind](Gpu* gpu) { check_under_stress(kind, *gpu); }});
  }
  return checks;
}

}  // namespace burnscape::test
