#include <fmt/format.h>

#include "cli/opened_case.hpp"
#include "comm/collectives.hpp"
#include "io/case/resolved_case.hpp"
#include "plan/cost_model.hpp"
#include "run/wind_phase.hpp"
#include "solvers/fire/burner.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t pilot_clusters = 16;

/// A wind of about the right strength that needs no solve.
SurfaceWind pilot_wind(const OpenedCase& opened) {
  const WindInputs& inputs = opened.wind_inputs;
  if (inputs.given) return {inputs.given->velocity_ms, inputs.mesh, opened.grid()};
  return inputs.stations.empty() ? uniform_wind_20ft(opened.settings.weather)
                                 : SurfaceWind(inputs.stations.front().velocity_ms);
}

/// Burns a few clusters from all over the map.
void run_pilot(const OpenedCase& opened, JobSize& size) {
  const FireModel model = make_fire_model(opened.settings, *opened.landscape, pilot_wind(opened));
  Progress quiet;
  const std::unique_ptr<Burner> burner = Backend().make_burner(model, false, quiet);
  const std::int64_t clusters = opened.ignitions->cluster_count();
  const std::int64_t sampled = std::min(clusters, model.method == FireMethod::automaton ? 1 : pilot_clusters);
  for (std::int64_t sample = 0; sample < sampled; ++sample) {
    const auto burn = [&] {
      std::optional<Cluster> cluster = opened.ignitions->cluster((2 * sample + 1) * clusters / (2 * sampled));
      burner->burn([&] { return std::exchange(cluster, std::nullopt); });
    };
    burn();  // This builds the links, which the whole run pays for only once.
    const Stopwatch watch;
    burn();
    size.sweep_seconds += watch.seconds() * static_cast<double>(clusters) / static_cast<double>(sampled);
  }
  const Tally tally = burner->take_tally();
  for (const FireRecord& fire : tally.fires) {
    size.cells_per_fire += static_cast<double>(fire.cells) / static_cast<double>(tally.fires.size());
  }
}

std::string describe_landscape(const OpenedCase& opened) {
  const Grid& grid = opened.grid();
  const Survey& survey = opened.survey;
  std::string text = fmt::format(
      "# grid: {} x {} cells of {:g} m, {}\n# cells: {} with data, {} burnable; elevation {:.0f} to {:.0f} "
      "m\n",
      grid.columns, grid.rows, grid.cell_m, grid.crs_wkt.empty() ? "no CRS" : crs_of(grid).GetName(),
      with_thousands(survey.mapped_cells), with_thousands(survey.burnable_cells()), survey.lowest_m,
      survey.highest_m);
  if (opened.landscape->layer(Layer::fuel) == nullptr) return text;
  std::vector<std::string> shares;
  shares.reserve(survey.fuel_cells.size());
  for (const auto& [fuel, cells] : survey.fuel_cells) {
    shares.push_back(fmt::format(
        "{} ({:.1f}%)", fuel, 100.0 * static_cast<double>(cells) / static_cast<double>(survey.mapped_cells)));
  }
  return text + "# fuel models: " + joined(shares) + "\n";
}

std::string describe_job(const Invocation& call, const OpenedCase& opened) {
  std::string text;
  JobSize size{opened.survey.mapped_cells, 0, opened.survey.fires};
  if (opened.settings.wind.model == WindModel::terrain) {
    const Grid& mesh = opened.wind_inputs.mesh;
    size.wind_columns = mesh.box().area();
    text += fmt::format("# wind mesh: {} x {} columns of {:g} m\n", mesh.columns, mesh.rows, mesh.cell_m);
  }
  if (opened.purpose == Purpose::run) {
    run_pilot(opened, size);
    text += fmt::format("# fires: {}, of which {} start on fuel\n", with_thousands(opened.survey.fires),
                        with_thousands(opened.survey.burnable_fires));
  }
  const Estimate estimate = estimate_cost(size, call.world.size(), call.backend.threads());
  constexpr std::array commands{"wind", "wind and behavior", "wind, behavior and run"};
  return text + fmt::format(
                    "# estimated time: {} on {} of {}, without a GPU\n# estimated memory: {:.0f} MB a "
                    "rank\n# The case is "
                    "valid for {}.",
                    spoken_time(estimate.seconds), counted(call.world.size(), "rank"),
                    counted(call.backend.threads(), "thread"), estimate.bytes_per_rank / 1e6,
                    commands[static_cast<std::size_t>(opened.purpose)]);
}

}  // namespace

void check_command(const Invocation& call) {
  const OpenedCase opened = open_case(call, std::nullopt);
  on_root(call.world, [&] {
    call.console.report(resolved_case(opened.settings) + describe_landscape(opened) +
                        describe_job(call, opened));
  });
}

}  // namespace burnscape
