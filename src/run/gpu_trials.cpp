#include "run/gpu_trials.hpp"

#include "base/hash.hpp"
#include "plan/ignition_lattice.hpp"
#include "run/spread_setup.hpp"
#include "run/wind_phase.hpp"
#include "solvers/automaton/automaton_engine.hpp"
#include "solvers/spread/cpu_engine.hpp"
#include "solvers/spread/gpu_engine.hpp"

namespace burnscape {
namespace {

/// A trial's engine plans for this much, and takes only what it needs.
constexpr std::size_t trial_bytes = 400'000'000;

/// Returns a small landscape of slopes, with forest that crowns.
auto trial_landscape(bool is_canadian) {
  return ComputedLandscape({48, 24, 30, {}, ""}, [is_canadian](Cell cell) -> LandCell {
    constexpr std::array fuels{102, 122, 145, 165, 188, 4, 10, 99};
    CounterRng draw = CounterRng().add(Cell{cell.column / 3, cell.row / 3});
    const auto kind = static_cast<int>(draw.value() % fuels.size());
    const double share = draw.add(0).fraction();
    return {Ground::mapped, is_canadian ? fbp_fuel(static_cast<FbpType>(1 + 2 * kind)) : fuels[kind],
            static_cast<float>(40 * share), narrow(0.4 * math::toward(360 * share)),
            fuels[kind] > 160 ? Canopy{0.5F, 15, 1, 0.2F} : Canopy{}};
  });
}

/// Burns one batch with embers and flames. For the front kernel the wind turns halfway.
bool fires_agree(Gpu& gpu, Trial trial) {
  const bool is_canadian = trial == Trial::canadian_fronts;
  const auto landscape = trial_landscape(is_canadian);
  Case settings{.weather = {.wind_speed_ms = 8,
                            .moisture = {{0, {0.04, 0.05, 0.06, 0.5, 0.8}}},
                            .duration_s = units::hour / 2}};
  settings.landscape.is_fbp = is_canadian;
  settings.fire = {.crown = CrownMethod::finney, .spot_probability = is_canadian ? 0 : 1.0 / 16};
  const Conditions first{.wind_speed_ms = 8, .wind_from_deg = 250, .codes = StartingCodes{92, 70}.codes()};
  SpreadProblem problem = make_spread_problem(settings, landscape, uniform_wind(settings.weather), first);
  BurnOptions options{.products = {{.weight = 0, .flames = 1, .count = 3}, {1, {120}}}};
  if (trial == Trial::fronts || is_canadian) {
    std::vector<Period> periods{{0, problem.duration_s / 2, first},
                                {problem.duration_s / 2, problem.duration_s, first}};
    periods.back().weather.wind_from_deg = 320;
    problem = problem.through(periods);
  }
  const Box grid = landscape.grid().box();
  const IgnitionLattice ignitions(grid, IgnitionsEvery{6});
  Tally expected;
  Tally found;
  if (trial == Trial::automaton) {
    problem.duration_s /= 3;
    expected = burn_all(*make_automaton_engine(nullptr, 0, problem, {}), ignitions);
    found = burn_all(*make_automaton_engine(&gpu, trial_bytes, problem, {}), ignitions);
  } else {
    const GpuSettings small{
        .bytes = trial_bytes,
        .first_cells = 1U << 13,
        .forced = trial == Trial::wide_lanes ? GpuWork::wide_lanes : GpuWork::narrow_lanes};
    expected = burn_all(*make_cpu_engine(problem, options), ignitions);
    found = burn_all(*make_gpu_engine(gpu, small, problem, options), ignitions);
  }
  if (found.batches_left_to_cpu > 0) throw DeviceFull();
  const auto same_layer = [&](const auto& layer) {
    return found.layers[layer.first].read(grid) == layer.second.read(grid);
  };
  return found.fires == expected.fires && found.counts.read(grid) == expected.counts.read(grid) &&
         std::ranges::all_of(expected.layers, same_layer);
}

bool winds_agree(Gpu& gpu, Communicator& alone) {
  const auto landscape = trial_landscape(false);
  const Weather weather{.wind_speed_ms = 9, .wind_from_deg = 235};
  const WindSettings settings;
  const WindInputs inputs{wind_mesh_for(landscape.grid(), settings)};
  const auto solve = [&](Gpu* device) {
    Observer quiet;
    return find_wind(alone, RowPartition({0, inputs.mesh.rows}), Executor(1, device),
                     {landscape, weather, settings, inputs}, quiet)
        .velocity_ms;
  };
  return solve(&gpu) == solve(nullptr);
}

}  // namespace

void run_trial(Gpu& gpu, Trial trial, Communicator& alone) {
  if (!(trial == Trial::wind ? winds_agree(gpu, alone) : fires_agree(gpu, trial)))
    throw std::runtime_error(concat("its answer for a trial of ", trial == Trial::wind ? "the wind" : "fires",
                                    " differs from the CPU's"));
}

}  // namespace burnscape
