// `device-check gpu` compares a GPU with the CPU on generated landscapes. `device-check cpu` compares the
// CPU with the references on the same jobs.
#include <iostream>
#include <random>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "plan/decomposition.hpp"
#include "plan/ignition_lattice.hpp"
#include "plan/ignition_list.hpp"
#include "run/wind_phase.hpp"
#include "solvers/automaton/automaton_engine.hpp"
#include "solvers/reference/heap_engine.hpp"
#include "solvers/spread/gpu_lanes_engine.hpp"
#include "solvers/spread/gpu_period_engine.hpp"
#include "solvers/wind/terrain_wind.hpp"
#include "tests/support/fires.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

constexpr int skipped_status = 77;
constexpr std::size_t ample_bytes = std::size_t{800} << 20;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw RunError(otherwise);
}

void require_same(const Tally& found, const Tally& expected, const SpreadProblem& problem) {
  require(burned_cells(expected) > 500, "the job burns too little to test anything");
  const std::string fault = difference(found, expected, problem.landscape->grid().box());
  require(fault.empty(), fault);
}

/// Against the heap. Returns the clusters that were left to the CPU.
std::int64_t check_fires(Gpu* gpu, const GpuBudget& budget, const SpreadProblem& problem,
                         const IgnitionSource& ignitions) {
  const auto engine =
      gpu != nullptr ? make_gpu_lanes_engine(*gpu, budget, problem, {}) : make_cpu_engine(problem, {});
  const Tally found = burn_all(*engine, ignitions);
  require_same(found, burn_all(*make_heap_engine(problem, {}), ignitions), problem);
  return found.batches_left_to_cpu;
}

WindField solve_wind(const LandscapeSource& landscape, WindSolver solver, int ranks, bool on_gpu) {
  const Weather weather{.wind_speed_ms = 9, .wind_from_deg = 235};
  const WindSettings settings{.tolerance = solver == WindSolver::jacobi ? 0.05 : 1e-3};
  const WindInputs inputs{wind_mesh_for(landscape.grid(), settings)};
  const RowPartition partition(split_rows(inputs.mesh.rows, ranks));
  WindField result;
  run_as_thread_ranks(ranks, [&](Communicator& comm) {
    const std::unique_ptr<Gpu> gpu = on_gpu ? open_gpu(comm.rank() % find_gpus().devices) : nullptr;
    Observer quiet;
    WindField field =
        find_wind(comm, partition, Executor(1, gpu.get()),
                  {landscape, weather, settings, inputs, units::standard_wind_height, {solver}}, quiet);
    if (comm.is_root()) result = std::move(field);
  });
  return result;
}

void fires_under_terrain_wind(Gpu* gpu) {
  const auto landscape = synthetic::patchy_landscape({280, 70, 30, 1, 600, true});
  const WindField wind = solve_wind(*landscape, WindSolver::multigrid, 1, false);
  const MeshWind on_mesh{
      wind_mesh_for(landscape->grid(), {}), [&](Box columns, std::span<const WindTerm> /*terms*/) {
        return WindField{tabulate(columns, [&](Cell column) { return wind.velocity_ms[column]; })};
      }};
  const SpreadProblem problem =
      dry_problem(*landscape, 0, 0, 2 * units::hour, CrownMethod::finney,
                  [&](Box cells, const Conditions&) { return on_mesh.over(cells, landscape->grid()); });
  require(check_fires(gpu, {ample_bytes, {}}, problem,
                      IgnitionLattice(landscape->grid().box(), IgnitionsEvery{11})) == 0,
          "some burned on the CPU");
}

void wide_lanes_and_many_celled_ignitions(Gpu* gpu) {
  const auto landscape = synthetic::patchy_landscape({70, 90, 30, 2, 300, true});
  SpreadProblem problem = dry_problem(*landscape, 8, 20, 19 * units::hour);
  std::get<Rothermel>(problem.behavior.model).options = {FireConventions::behave,
                                                         CrownMethod::scott_reinhardt};
  std::mt19937 random(1);
  std::vector<FeatureCell> ignited(100);
  for (FeatureCell& one : ignited)
    one = {static_cast<int>(random() % 30),
           {static_cast<int>(random() % 70), static_cast<int>(random() % 90)}};
  require(check_fires(gpu, {ample_bytes, {}}, problem, IgnitionList(ignited)) == 0, "some burned on the CPU");
}

void a_fire_over_a_thousand_cells_long(Gpu* gpu) {
  const ComputedLandscape strip({1150, 5, 30, {}, ""}, [](Cell) { return LandCell{Ground::mapped, 4}; });
  for (const double from_deg : {85, 275}) {
    const IgnitionList ends({{0, {3, 2}}, {1, {1140, 2}}});
    require(
        check_fires(gpu, {ample_bytes, {2000}}, dry_problem(strip, 40, from_deg, 6 * units::hour), ends) == 0,
        "some burned on the CPU");
  }
}

void batches_that_outgrow_their_room(Gpu* gpu) {
  const auto landscape = synthetic::patchy_landscape({150, 110, 30, 3});
  const IgnitionList ignitions({{0, {20, 20}}, {1, {22, 30}}, {2, {100, 90}}}, 2);
  require(check_fires(gpu, {ample_bytes, {4, 1}}, dry_problem(*landscape, 40, 300, 4 * units::hour),
                      ignitions) == 0,
          "some burned on the CPU");
}

void a_device_that_holds_only_one_tile(Gpu* gpu) {
  const auto landscape = synthetic::patchy_landscape({520, 40, 30, 4});
  const IgnitionList ignitions({{0, {60, 20}}, {1, {250, 20}}, {2, {380, 20}}, {3, {110, 10}}}, 1);
  const std::int64_t left = check_fires(gpu, {std::size_t{30} << 20, {64}},
                                        dry_problem(*landscape, 20, 180, 3 * units::hour), ignitions);
  require(left == (gpu != nullptr ? 1 : 0),
          "only the fire on the border of two tiles should be left to the CPU");
}

void scenarios_embers_flames_and_assets(Gpu* gpu) {
  const auto landscape = synthetic::patchy_landscape({270, 60, 30, 8, 300, true});
  const Box grid = landscape->grid().box();
  Case settings;
  settings.weather.moisture = {{0, {0.03, 0.04, 0.05, 0.4, 0.6}}};
  settings.weather.scenarios = {{1, 14, 250, 3000}, {3, 9, 100, 3000, {0.06, 0.07, 0.08, 0.5, 0.8}}};
  settings.fire = {.crown = CrownMethod::finney, .spot_probability = 0.3, .accelerates = true};
  const ScenarioTable scenarios(settings.weather);
  const SpreadProblems problems =
      make_spread_problems(settings, scenarios, true, *landscape, uniform_wind(settings.weather));
  const CellIndex assets(IgnitionLattice(grid, IgnitionsEvery{7}).cells_within(grid));
  const BurnOptions options{.products = {{0, 1, 3, 2, 6}, {2, {60, 300}}, &assets, {600, 1500, 3000}}};
  const IgnitionLattice ignitions(grid, IgnitionsEvery{15});
  const auto burn = [&](SpreadEngine& engine) {
    std::int64_t turn = 0;
    engine.burn([&]() -> std::optional<FireBatch> {
      if (turn == 2 * ignitions.batch_count()) return std::nullopt;
      FireBatch batch = ignitions.batch(turn / 2);
      for (Ignition& fire : batch)
        fire = {2 * fire.number + turn % 2, fire.cells, static_cast<int>(turn % 2)};
      ++turn;
      return batch;
    });
    Tally tally = engine.take_tally();
    tally.sort_by_ignition();
    return tally;
  };
  const Tally expected = burn(*make_cpu_engine(problems, options, EngineChoice::lanes));
  require(std::ranges::max(expected.fires, {}, &FireRecord::spot_fires).spot_fires > 5 &&
              expected.hits.size() > 20,
          "too little happens");
  const Tally found =
      burn(*(gpu != nullptr ? make_gpu_lanes_engine(*gpu, {ample_bytes, {16, 32}}, problems, options)
                            : make_cpu_engine(problems, options, EngineChoice::lone_front)));
  require(found.batches_left_to_cpu == 0, "some burned on the CPU");
  require_same(found, expected, problems.front());
}

/// Weather that changes, against the CPU; and weather that is only cut into periods, against the heap.
void fires_through_periods(Gpu* gpu) {
  const auto landscape = synthetic::patchy_landscape({270, 60, 30, 9, 300, true});
  const IgnitionLattice ignitions(landscape->grid().box(), IgnitionsEvery{19});
  for (const double turn_deg : {0, 70}) {
    SpreadProblem steady = dry_problem(*landscape, 45, 30, units::hour, CrownMethod::finney);
    steady.spotting = {1U << 29};
    if (turn_deg > 0) steady.accelerate();
    const SpreadProblem turning = with_turning_wind(steady, 4, turn_deg);
    const BurnOptions options{.keep_arrivals = true, .products = {{.flames = 0, .count = 2}, {1, {150}}}};
    const Tally found =
        burn_all(*(gpu != nullptr ? make_gpu_period_engine(*gpu, ample_bytes, turning, options)
                                  : make_cpu_engine(turning, options, EngineChoice::shared_front)),
                 ignitions);
    require(found.batches_left_to_cpu == 0, "some burned on the CPU");
    const auto reference = turn_deg == 0 ? make_heap_engine(steady, options)
                                         : make_cpu_engine(turning, options, EngineChoice::lone_front);
    require_same(found, burn_all(*reference, ignitions), steady);
  }
}

void automaton_mappings(Gpu* gpu) {
  const auto landscape = synthetic::patchy_landscape({60, 50, 30, 5, 300, true});
  SpreadProblem problem = dry_problem(*landscape, 20, 60, 0.5 * units::hour);
  const IgnitionLattice ignitions(landscape->grid().box(), IgnitionsEvery{6}, 49);
  const BurnOptions options{.keep_arrivals = true};
  const Tally expected = burn_all(*make_automaton_engine(nullptr, 0, problem, options), ignitions);
  for (const AutomatonMapping mapping :
       {AutomatonMapping::grid, AutomatonMapping::box, AutomatonMapping::front}) {
    problem.automaton.mapping = mapping;
    const Tally found = burn_all(*make_automaton_engine(gpu, ample_bytes, problem, options), ignitions);
    require(found.batches_left_to_cpu == 0, "some burned on the CPU");
    require_same(found, expected, problem);
  }
}

void check_wind(Gpu* gpu, int rows, std::initializer_list<int> rank_counts) {
  const auto landscape = synthetic::patchy_landscape({150, rows, 30, 6, 500, true});
  for (const WindSolver solver : {WindSolver::multigrid, WindSolver::column, WindSolver::jacobi}) {
    const WindField expected = solve_wind(*landscape, solver, 1, false);
    require(expected.statistics.iterations > 0, "there was nothing to solve");
    for (const int ranks : rank_counts) {
      require(solve_wind(*landscape, solver, ranks, gpu != nullptr).velocity_ms == expected.velocity_ms,
              concat("the wind differs on ", counted(ranks, "rank")));
    }
  }
}

void wind_with_halos(Gpu* gpu) {
  check_wind(gpu, 70, {1, 3});
  check_wind(gpu, 20, {7});
}

int run_checks(bool on_gpu) {
  const GpuCensus census = find_gpus();
  if (on_gpu && census.devices == 0) {
    std::cout << "SKIPPED, as there is no GPU: " << census.why_none << '\n';
    return skipped_status;
  }
  const std::unique_ptr<Gpu> gpu = on_gpu ? open_gpu(0) : nullptr;
  std::cout << "On " << (gpu ? gpu->name() : "the CPU") << ":\n";
  const std::vector<std::pair<const char*, void (*)(Gpu*)>> checks{
      {"fires under terrain wind", fires_under_terrain_wind},
      {"wide lanes, and ignitions of many cells", wide_lanes_and_many_celled_ignitions},
      {"a fire over a thousand cells long", a_fire_over_a_thousand_cells_long},
      {"clusters that outgrow their room", batches_that_outgrow_their_room},
      {"a device that holds only one tile", a_device_that_holds_only_one_tile},
      {"scenarios, embers, flames and assets", scenarios_embers_flames_and_assets},
      {"fires through periods of weather", fires_through_periods},
      {"the automaton's mappings", automaton_mappings},
      {"wind, with halos between ranks", wind_with_halos}};
  int failures = 0;
  for (const auto& [name, check] : checks) {
    const Stopwatch watch;
    try {
      check(gpu.get());
      std::cout << "  passed: " << name << " (" << std::round(watch.seconds() * 10) / 10 << " s)\n"
                << std::flush;
    } catch (const std::exception& error) {
      std::cout << "  FAILED: " << name << ": " << error.what() << '\n' << std::flush;
      ++failures;
    }
  }
  return failures > 0 ? 1 : 0;
}

}  // namespace
}  // namespace burnscape::test

int main(int argc, char** argv) try {
  const std::string mode = argc == 2 ? argv[1] : "";
  if (mode != "cpu" && mode != "gpu") throw burnscape::InputError("usage: device-check cpu|gpu");
  return burnscape::test::run_checks(mode == "gpu");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
