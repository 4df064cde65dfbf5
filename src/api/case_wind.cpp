#include "api/case_wind.hpp"

#include <fmt/format.h>

#include <set>

#include "cli/process.hpp"
#include "comm/collectives.hpp"
#include "io/checkpoint/durable_files.hpp"
#include "solvers/reference/petsc_solver.hpp"

namespace burnscape {

WindFields::WindFields(const OpenedCase& opened) {
  if (opened.settings.wind.stations || opened.settings.wind.grids) {
    for (const auto& [number, rasters] : opened.wind_rasters) grids_.push_back(number);
    for (const auto& [number, stations] : opened.stations) grids_.push_back(number);
    open_winds_ms_.resize(grids_.size());
    return;
  }
  std::vector<Vec2> winds_ms;
  std::set<std::pair<double, double>> seen;
  opened.for_each_weather([&](const Conditions& weather) {
    const Vec2 wind_ms = open_wind_ms(weather);
    if (seen.emplace(wind_ms.x, wind_ms.y).second) winds_ms.push_back(wind_ms);
  });
  open_winds_ms_ = basis_.emplace(winds_ms).solves();
}

std::vector<WindTerm> WindFields::terms_of(const Conditions& weather) const {
  if (basis_) return basis_->terms_of(open_wind_ms(weather));
  return {{static_cast<int>(std::ranges::lower_bound(grids_, weather.wind_grid) - grids_.begin()),
           weather.perturbation.speed_factor, math::toward(weather.perturbation.turn_deg)}};
}

MemoryPlan memory_beside_wind(const OpenedCase& opened) {
  if (!opened.has_mesh()) return opened.memory;
  const MemoryPlan memory = opened.memory.holding(blend_bytes(opened.patches, WindFields(opened).count()));
  memory.require(&MemoryPlan::room, min_room_bytes / 2, "reading the wind", "a smaller wind.patch");
  return memory;
}

CaseWind::CaseWind(const Invocation& call, const OpenedCase& opened,
                   const std::filesystem::path& patch_folder, std::uint64_t case_id)
    : call_(call), opened_(opened), fields_(opened), case_id_(case_id), patches_(patch_folder) {
  const Options& options = call.options;
  const bool solves = opened.settings.wind.model == WindModel::terrain;
  if (!solves && (options.cross_check || options.solver != WindSolver::multigrid)) {
    refuse(opened.settings.wind.setting,
           ".model solves nothing, so --solver and --cross-check cannot act; use `model: terrain`");
  }
  if (options.cross_check || options.solver == WindSolver::petsc) call.world.require_mpi();
  if (opened.has_mesh()) on_root(call.world, [&] { make_folder(patch_folder); });
  if (options.wind_cache.empty()) return;
  if (!solves || options.cross_check || options.solver == WindSolver::petsc) {
    call.console.warn("--wind-cache acts only on our own solves, under wind.model: terrain");
    return;
  }
  WindFolderCache& cache = cache_.emplace(options.wind_cache);
  on_root(call.world, [&] { cache.prepare(); });
}

MeshWind CaseWind::solve(double height_m, std::optional<int> reach) {
  const Case& settings = opened_.settings;
  if (settings.wind.model == WindModel::terrain) call_.console.begin(Phase::wind, "solving the wind");
  const LandscapeScan& scan = opened_.scan;
  WindJob whole{*opened_.landscape, settings.weather, settings.wind, opened_.wind_inputs, height_m};
  whole.choice = {call_.options.solver, call_.options.cross_check,
                  [](MeshPart& part, const Vdspm& matrix) { return make_petsc_solver(part, matrix); }};
  if (cache_) whole.cache = &*cache_;
  if (opened_.patches.patches().area() > 1) whole.elevations_m = {scan.lowest_m, scan.highest_m};
  PatchedWindJob job{whole,
                     {},
                     scan.data_mask,
                     PatchStore(patches_, case_id_, opened_.patches),
                     opened_.memory,
                     call_.stop_condition,
                     fields_.open_winds_ms()};
  if (settings.wind.grids)
    job.sample_given = [&](const Grid& mesh, int field) {
      return opened_.open_wind_grids(fields_.grid_of(field)).sample(mesh);
    };
  for (const auto& [number, stations] : opened_.stations) job.stations.push_back(stations);
  job.before_store = [&] { opened_.inputs.require_unchanged(); };
  return_freed_memory();
  MeshWind wind = solve_patches(call_.world, call_.backend, job, reach, call_.console);
  return_freed_memory();
  if (settings.wind.model != WindModel::terrain || settings.wind.grids) return wind;
  const Speedup speedup = wind.speedup.emplace(measure_speedup(
      call_.world, job.store, wanted_patches(opened_.patches, whole, scan.data_mask, reach), sample_winds()));
  if (speedup.suspect_share > 0 && !settings.wind.max_speedup) {
    call_.console.warn(
        fmt::format("the terrain speeds the wind up by as much as {:.1f} times, and by over {:g} times on "
                    "{:.2g}% of the cells; "
                    "measured speed-ups are less, so consider a cap, as in `wind.max_speedup: {:g}`",
                    speedup.largest, Speedup::suspect, 100 * speedup.suspect_share, Speedup::suspect));
  }
  return wind;
}

double CaseWind::speed_of(const Conditions& weather) const {
  if (opened_.stations.empty()) return length(open_wind_ms(weather));
  double fastest_ms = 0;
  for (const Station& station : opened_.stations.at(weather.wind_grid))
    fastest_ms = std::max(fastest_ms, length(station.velocity_ms));
  return weather.perturbation.speed_factor * fastest_ms;
}

/// The speed-up hardly depends on the speed, and is the same in opposite winds. So one wind stands for all
/// those in its eighth of a half turn.
std::vector<WeatherWind> CaseWind::sample_winds() const {
  std::map<int, WeatherWind> by_kind;
  opened_.for_each_weather([&](const Conditions& weather) {
    const double speed_ms = speed_of(weather);
    if (speed_ms == 0) return;
    const int kind = opened_.stations.empty()
                         ? static_cast<int>(math::bearing_deg(open_wind_ms(weather)) / 22.5) % 8
                         : weather.wind_grid;
    if (!by_kind.contains(kind)) by_kind[kind] = {fields_.terms_of(weather), speed_ms};
  });
  std::vector<WeatherWind> winds;
  winds.reserve(by_kind.size());
  for (auto& [kind, wind] : by_kind) winds.push_back(std::move(wind));
  return winds;
}

MeshWind CaseWind::under(MeshWind wind, const Conditions& weather) const {
  wind.terms = fields_.terms_of(weather);
  if (const std::optional<double> cap = opened_.settings.wind.max_speedup)
    wind.max_speed_ms = *cap * speed_of(weather);
  return wind;
}

MeshWind CaseWind::everywhere() {
  return under(solve(opened_.settings.wind.output_height_m, std::nullopt), opened_.first_weather());
}

FireWind CaseWind::for_fires(std::optional<int> reach) {
  if (opened_.settings.wind.model == WindModel::uniform)
    return {uniform_wind_20ft(opened_.settings.weather), {}, {}, {}, opened_.memory};
  const MemoryPlan memory = memory_beside_wind(opened_);
  const MeshWind wind = solve(units::standard_wind_height, reach);
  const auto on_mesh = [this, wind](const Conditions& now) { return under(wind, now); };
  return {
      [this, on_mesh](Box cells, const Conditions& now) { return on_mesh(now).over(cells, opened_.grid()); },
      on_mesh, wind.statistics, wind.speedup, memory};
}

}  // namespace burnscape
