#include <fmt/format.h>

#include <ctime>
#include "api/case_wind.hpp"
#include "api/job_sizing.hpp"
#include "comm/collectives.hpp"
#include "io/case/resolved_case.hpp"
#include "io/checkpoint/json_file.hpp"
#include "io/report/map_picture.hpp"
#include "launch/job_estimate.hpp"
#include "model/periods.hpp"
#include "run/wind_phase.hpp"

namespace burnscape {
namespace {

std::string describe_landscape(const OpenedCase& opened) {
  const Grid& grid = opened.grid();
  const LandscapeScan& scan = opened.scan;
  std::string text = fmt::format(
      "# grid: {} x {} cells of {:g} m, {}\n# cells: {} with data, {} burnable; elevation {:.0f} to {:.0f} "
      "m\n",
      grid.columns, grid.rows, grid.cell_m, grid.crs_wkt.empty() ? "no CRS" : crs_of(grid).GetName(),
      with_thousands(scan.mapped_cells), with_thousands(scan.burnable_cells()), scan.lowest_m,
      scan.highest_m);
  for (const std::string& line : opened.landscape->layers().description()) text += "# " + line + "\n";
  if (opened.landscape->layer(Layer::fuel) == nullptr) return text;
  std::vector<std::string> shares;
  shares.reserve(scan.fuel_cells.size());
  for (const auto& [fuel, cells] : scan.fuel_cells) {
    shares.push_back(fmt::format(
        "{} ({:.1f}%)",
        fuel < first_formula_fuel
            ? concat(fuel)
            : concat(opened.settings.landscape.formula_codes[fuel - first_formula_fuel], " by formula"),
        100.0 * static_cast<double>(cells) / static_cast<double>(scan.mapped_cells)));
  }
  return text + "# fuel models: " + joined(shares) + "\n";
}

/// Refuses a stated budget that the wind would not fit in a run on as many ranks.
void check_wind_memory(const Invocation& call, const OpenedCase& opened) {
  if (!opened.has_mesh()) return;
  try {
    ranks_for_patch(opened.patches, opened.settings.wind.model, opened.memory, call.world.size());
    memory_beside_wind(opened);
  } catch (const ExpectedError& too_small) {
    // Otherwise this machine's memory says nothing of the run's.
    if (call.options.memory_bytes && call.options.description_folder.empty()) throw;
    call.console.warn(too_small.what());
  }
}

std::string describe_job(const Invocation& call, const OpenedCase& opened, const JobSize& size) {
  const int ranks = call.world.size();
  const int threads = call.backend.threads();
  std::string text;

  if (opened.settings.wind.model == WindModel::terrain) {
    const Grid& mesh = opened.wind_inputs.mesh;
    text += fmt::format("# wind mesh: {} x {} columns of {:g} m; patches to solve: {}\n", mesh.columns,
                        mesh.rows, mesh.cell_m, with_thousands(size.wind_patches));
  }
  if (opened.purpose == Purpose::run) {
    text += fmt::format("# fires: {}, of which {} start on fuel\n", with_thousands(opened.fires.count),
                        with_thousands(std::min(opened.fires.count, opened.scan.burnable_fires)));
    if (opened.settings.weather.changes())
      text += fmt::format("# periods: {} in the first scenario\n",
                          periods_of(opened.scenarios[0], opened.settings.weather).size());
    if (opened.settings.weather.scenario_file)
      text += fmt::format("# scenarios: {}, with {} distinct winds and moistures\n", opened.scenarios.size(),
                          opened.scenarios.distinct_conditions());
  }
  const PhaseSeconds seconds = estimate_seconds(size, ranks, threads);
  text +=
      fmt::format("# estimated time: {} on {} of {}, without a GPU (read {}, wind {}, fire {}, write {})\n",
                  format_duration(seconds.total()), counted(ranks, "rank"), counted(threads, "thread"),
                  format_duration(seconds.read), format_duration(seconds.wind), format_duration(seconds.fire),
                  format_duration(seconds.write));
  text += fmt::format("# estimated memory: {} a rank, of a budget of {}\n# estimated disk: {}\n",
                      format_size(estimate_memory_bytes(size, opened.memory, ranks, threads)),
                      format_size(static_cast<double>(opened.memory.budget())),
                      format_size(estimate_disk_bytes(size)));
  constexpr std::array commands{"wind", "wind and behavior", "wind, behavior and run"};
  return text + concat("# The case is valid for ", commands[static_cast<std::size_t>(opened.purpose)], ".");
}

}  // namespace

void check_command(const Invocation& call) {
  const std::filesystem::path folder = call.options.description_folder;
  const OpenedCase opened = open_case(call, folder.empty() ? std::nullopt : std::optional(Purpose::run));
  check_wind_memory(call, opened);
  on_root(call.world, [&] {
    const Stopwatch watch;
    const std::clock_t start = std::clock();
    const JobSize size = size_job(opened);
    const double busy_share =
        std::min(1.0, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / watch.seconds());
    call.console.report(resolved_case(opened.settings) + describe_landscape(opened) +
                        describe_job(call, opened, size));
    if (folder.empty()) return;
    const std::size_t room =
        std::max(min_room_bytes, size.wind_patches > 0 ? wind_solve_bytes(size.widest_patch, 1) : 0);
    write_json(
        folder / "estimate.json",
        nlohmann::json(JobEstimate{.size = size,
                                   .passes = opened.fires.plan->passes(),
                                   .busy_share = busy_share,
                                   .least_memory_bytes = opened.memory.budget_for(&MemoryPlan::room, room),
                                   .columns = opened.grid().columns,
                                   .rows = opened.grid().rows,
                                   .cells_per_pixel = opened.scan.hillshade.sampling().side}));
    draw_ground(opened.scan.hillshade).save_png(folder / "ground.png");
  });
}

}  // namespace burnscape
