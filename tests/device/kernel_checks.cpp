// These checks try each kernel against an independent engine, in the corners of its own design.
#include <random>

#include "plan/decomposition.hpp"
#include "plan/ignition_lattice.hpp"
#include "plan/ignition_list.hpp"
#include "run/wind_phase.hpp"
#include "solvers/automaton/automaton_engine.hpp"
#include "solvers/reference/heap_engine.hpp"
#include "solvers/spread/gpu_engine.hpp"
#include "solvers/wind/terrain_wind.hpp"
#include "tests/device/checks.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

/// Returns the settings that burn in lanes wherever they can, with a first window and room.
GpuSettings in_lanes(double spread_ms = 0.15, std::uint32_t cells = 1U << 16,
                     std::size_t bytes = ample_bytes) {
  return {bytes, spread_ms, cells, GpuWork::narrow_lanes};
}

/// Compares an engine with the heap, and returns the batches that were left to the CPU.
std::int64_t check_fires(Gpu* gpu, const GpuSettings& settings, const SpreadProblem& problem,
                         const IgnitionSource& ignitions) {
  const auto engine =
      gpu != nullptr ? make_gpu_engine(*gpu, settings, problem, {}) : make_cpu_engine(problem, {});
  const Tally found = burn_all(*engine, ignitions);
  require_same(found, burn_all(*make_heap_engine(problem, {}), ignitions), problem.landscape->grid().box());
  return found.batches_left_to_cpu;
}

WindField solve_wind(const LandscapeSource& landscape, WindSolver solver, int ranks, bool on_gpu) {
  const Weather weather{.wind_speed_ms = 9, .wind_from_deg = 235};
  const WindSettings settings{.tolerance = solver == WindSolver::jacobi ? 0.05 : 1e-3};
  const WindInputs inputs{wind_mesh_for(landscape.grid(), settings)};
  const RowPartition partition(split_rows(inputs.mesh.rows, ranks));
  WindField result;
  run_as_thread_ranks(ranks, [&](Communicator& comm) {
    const std::unique_ptr<Gpu> gpu =
        on_gpu ? std::make_unique<Gpu>(open_gpu(comm.rank() % static_cast<int>(find_gpus().devices.size())))
               : nullptr;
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
  require(check_fires(gpu, in_lanes(), problem,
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
  require(check_fires(gpu, in_lanes(), problem, IgnitionList(ignited)) == 0, "some burned on the CPU");
}

void a_fire_over_a_thousand_cells_long(Gpu* gpu) {
  const ComputedLandscape strip({1150, 5, 30, {}, ""}, [](Cell) { return LandCell{Ground::mapped, 4}; });
  for (const double from_deg : {85, 275}) {
    const IgnitionList ends({{0, {3, 2}}, {1, {1140, 2}}});
    require(check_fires(gpu, in_lanes(3), dry_problem(strip, 40, from_deg, 6 * units::hour), ends) == 0,
            "some burned on the CPU");
  }
}

void batches_that_outgrow_their_room(Gpu* gpu) {
  const auto landscape = synthetic::patchy_landscape({150, 110, 30, 3});
  const IgnitionList ignitions({{0, {20, 20}}, {1, {22, 30}}, {2, {100, 90}}}, 2);
  require(
      check_fires(gpu, in_lanes(0, 256), dry_problem(*landscape, 40, 300, 4 * units::hour), ignitions) == 0,
      "some burned on the CPU");
}

void a_device_that_holds_only_one_tile(Gpu* gpu) {
  const auto landscape = synthetic::patchy_landscape({520, 40, 30, 4});
  const IgnitionList ignitions({{0, {60, 20}}, {1, {250, 20}}, {2, {380, 20}}, {3, {110, 10}}}, 1);
  const std::int64_t left = check_fires(gpu, in_lanes(0.15, 1U << 16, std::size_t{40} << 20),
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
  const BurnOptions options{.products = {{.weight = 0, .squares = 1, .flames = 3, .sources = 2, .count = 6},
                                         {2, {60, 300}},
                                         &assets,
                                         {600, 1500, 3000}}};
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
  const Tally found = burn(*(gpu != nullptr ? make_gpu_engine(*gpu, in_lanes(0.1, 8192), problems, options)
                                            : make_cpu_engine(problems, options, EngineChoice::lone_front)));
  require(found.batches_left_to_cpu == 0, "some burned on the CPU");
  require_same(found, expected, grid);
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
        burn_all(*(gpu != nullptr ? make_gpu_engine(*gpu, {ample_bytes}, turning, options)
                                  : make_cpu_engine(turning, options, EngineChoice::shared_front)),
                 ignitions);
    require(found.batches_left_to_cpu == 0, "some burned on the CPU");
    const auto reference = turn_deg == 0 ? make_heap_engine(steady, options)
                                         : make_cpu_engine(turning, options, EngineChoice::lone_front);
    require_same(found, burn_all(*reference, ignitions), landscape->grid().box());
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
    require_same(found, expected, landscape->grid().box());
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

void steady_fires_by_blocks(Gpu* gpu) {
  const auto landscape = synthetic::patchy_landscape({300, 70, 30, 10, 300, true});
  const IgnitionList ignitions({{0, {250, 30}}, {1, {3, 3}}, {2, {100, 40}}, {2, {101, 41}}, {2, {140, 60}}});
  require(check_fires(gpu, {ample_bytes, 0, 1024, GpuWork::fronts},
                      dry_problem(*landscape, 35, 280, 8 * units::hour), ignitions) == 0,
          "some burned on the CPU");
}

}  // namespace

std::vector<DeviceCheck> kernel_checks() {
  return {{"kernels", "fires under terrain wind", fires_under_terrain_wind},
          {"kernels", "wide lanes, and ignitions of many cells", wide_lanes_and_many_celled_ignitions},
          {"kernels", "a fire over a thousand cells long", a_fire_over_a_thousand_cells_long},
          {"kernels", "batches that outgrow their room", batches_that_outgrow_their_room},
          {"kernels", "a device that holds only one tile", a_device_that_holds_only_one_tile},
          {"kernels", "scenarios, embers, flames and assets", scenarios_embers_flames_and_assets},
          {"kernels", "fires through periods of weather", fires_through_periods},
          {"kernels", "steady fires, a block to each", steady_fires_by_blocks},
          {"kernels", "the automaton's mappings", automaton_mappings},
          {"kernels", "wind, with halos between ranks", wind_with_halos}};
}

}  // namespace burnscape::test
