#include "tests/device/jobs.hpp"

#include <fstream>

#include "api/memory_stores.hpp"
#include "base/errors.hpp"
#include "model/fire_course.hpp"
#include "plan/ignition_lattice.hpp"
#include "run/wind_phase.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

constexpr std::string_view dump_title = "burnscape-landscape-1";

Case settings_of(const JobKind& kind) {
  Case settings;
  settings.landscape.is_fbp = kind.canadian;
  Weather& weather = settings.weather;
  weather.moisture = {{0, {0.04, 0.05, 0.06, 0.4, 0.7}}};
  weather.codes = {92, 70};
  weather.duration_s = kind.hours * units::hour;
  for (int number = 0; number < kind.scenarios; ++number)
    weather.scenarios.push_back(
        {1.0 + number % 3, 9.0 - number % 4, 250 + 360.0 * number / kind.scenarios, weather.duration_s});
  if (kind.own_weather) weather.vary = {0.2, 30, 0.1};
  if (kind.flames)
    settings.fire = {.crown = CrownMethod::finney, .spot_probability = 0.1, .accelerates = true};
  return settings;
}

/// Returns two fields of wind, one of exposure and one of slope winds. The patches differ where they overlap.
MeshWindSource generated_wind(const Grid& landscape) {
  const Grid mesh = wind_mesh_for(landscape, {});
  const auto entries = std::make_shared<MemoryWindCache>();
  const PatchStore store(*entries, 0, PatchLayout(mesh.box(), mesh.columns * 2 / 3, 8));
  constexpr int fields = 4;
  for_each_cell(store.layout().patches(), [&](Cell patch) {
    const Box columns = store.layout().columns_of(patch);
    for (int field = 0; field < fields; ++field) {
      const auto value_at = [&](Cell column) {
        const double noise =
            synthetic::noise(field + 1, {column.column * mesh.cell_m, column.row * mesh.cell_m}, 900, 2);
        return narrow(field == 2 ? Vec2{150 * noise, 1}
                                 : Vec2{0.3 * noise + 0.05 * patch.column, 1 + 0.4 * noise});
      };
      store.store(
          patch, field,
          {tabulate(columns, value_at), Raster<Vec2f>(columns, {0, 1}), Raster<std::uint8_t>(columns, 1)});
    }
  });
  return
      [entries, solved = blend_of(mesh, fields, store, Raster(store.layout().patches(), PatchState::solved),
                                  64)](const Conditions& now) {
        MeshWind wind = solved;
        const Vec2 open_ms = open_wind_ms(now);
        wind.recipe = {
            {{0, length(open_ms), unit(open_ms)}, {1, 0.5}}, 2, open_ms, 1.2 * length(open_ms), {{3, 0.3}}};
        return wind;
      };
}

std::vector<Period> turning_periods(const JobKind& kind, Conditions now) {
  const double step_s = kind.hours * units::hour / kind.periods;
  std::vector<Period> periods;
  for (int number = 0; number < kind.periods; ++number, now.wind_from_deg += 200.0 / kind.periods)
    periods.push_back(
        {(number + (number == kind.periods / 2 ? 0.2 : 0)) * step_s, (number + 1) * step_s, now});
  return periods;
}

SpreadProblems problems_of(const JobKind& kind, const Case& settings, const LandscapeSource& landscape) {
  const MeshWindSource on_mesh = kind.terrain_wind ? generated_wind(landscape.grid()) : MeshWindSource();
  const WindSource terrain = [on_mesh, &landscape](Box cells, const Conditions& now) {
    return on_mesh(now).over(cells, landscape.grid());
  };
  SpreadProblems steady =
      make_spread_problems(settings, ScenarioTable(settings.weather), true, landscape,
                           on_mesh ? terrain : uniform_wind(settings.weather), {}, on_mesh);
  if (kind.periods == 1) return steady;
  SpreadProblem problem = steady.front().through(turning_periods(kind, steady.front().conditions));
  problem.has_courses = kind.seasons;
  if (kind.seasons) problem.duration_s = kind.periods * units::day;
  return problem;
}

std::unique_ptr<LandscapeSource> with_canadian_fuels(const LandscapeSource& landscape) {
  auto cell_at = [land = landscape.read(landscape.grid().box())](Cell cell) {
    LandCell found = land[cell];
    found.fuel = fbp_fuel(static_cast<FbpType>(found.fuel % 19));
    return found;
  };
  return std::make_unique<ComputedLandscape<decltype(cell_at)>>(landscape.grid(), std::move(cell_at));
}

std::shared_ptr<const FireCourse> course_of(std::int64_t fire, std::vector<Period> days, double hours) {
  days.resize(1 + fire % days.size());
  days.front().spot_probability = 0.02;
  for (int day = 0; day < std::ssize(days); ++day) {
    days[day].end_s += day * units::day - days[day].begin_s;
    days[day].begin_s = day * units::day;
  }
  const auto large_cells = static_cast<std::int64_t>(20 * hours * hours);
  return std::make_shared<const FireCourse>(FireCourse{.season = static_cast<std::int32_t>(fire / 8),
                                                       .periods = std::move(days),
                                                       .max_cells = fire % 3 == 0 ? large_cells : INT64_MAX,
                                                       .held_after = fire % 5 == 0 ? 1 : SIZE_MAX,
                                                       .large_cells = large_cells});
}

}  // namespace

HeldLandscape::HeldLandscape(const std::filesystem::path& dump) {
  std::ifstream file(dump, std::ios::binary);
  std::string title;
  std::size_t cell_bytes = 0;
  file >> title >> cell_bytes >> grid_.columns >> grid_.rows >> grid_.cell_m;
  if (!file.ignore() || title != dump_title || cell_bytes != sizeof(LandCell) ||
      std::filesystem::file_size(dump) !=
          static_cast<std::size_t>(file.tellg()) + grid_.box().area() * cell_bytes)
    throw InputError(dump.string() + " is not a whole file from this release's dump-landscape");
  land_ = Raster<LandCell>(grid_.box());
  file.read(reinterpret_cast<char*>(land_.values().data()),
            static_cast<std::streamsize>(land_.values().size_bytes()));
}

void HeldLandscape::save(const std::filesystem::path& dump) const {
  std::ofstream file(dump, std::ios::binary);
  file << dump_title << ' ' << sizeof(LandCell) << ' ' << grid_.columns << ' ' << grid_.rows << ' '
       << grid_.cell_m << '\n';
  file.write(reinterpret_cast<const char*>(land_.values().data()),
             static_cast<std::streamsize>(land_.values().size_bytes()));
  if (!file.flush()) throw RunError("cannot write " + dump.string());
}

Raster<LandCell> HeldLandscape::read(Box box) const {
  cells_read += box.area();
  Raster<LandCell> part(box);
  part.paste(land_);
  return part;
}

DeviceJob::DeviceJob(const JobKind& kind, const LandscapeSource& landscape)
    : settings_(settings_of(kind)),
      canadian_(kind.canadian ? with_canadian_fuels(landscape) : nullptr),
      problems_(problems_of(kind, settings_, canadian_ ? *canadian_ : landscape)) {
  Products& products = options_.products;
  SumLayers& layers = products.layers;
  if (kind.scenarios > 1) layers.weight = layers.count++;
  if (kind.flames) {
    products.breaks = {2, {60, 300}};
    layers.flames = std::exchange(layers.count, layers.count + 3);
    if (kind.canadian) layers.intensity = layers.count++;
  }
  if (kind.own_cells) {
    assets_ = std::make_unique<CellIndex>(IgnitionLattice(grid(), IgnitionsEvery{7}).cells_within(grid()));
    products.assets = assets_.get();
    layers.sources = layers.count++;
    layers.squares = layers.count++;
    products.min_footprint_cells = 10;
    products.area_times_s = {settings_.weather.duration_s / 2, settings_.weather.duration_s};
  }
  products.season_scars = products.daily_areas = kind.seasons;
  const IgnitionLattice lattice(grid(), IgnitionsEvery{kind.every});
  const std::vector<Period> days = problems_.front().sources->weather(0);
  for (int scenario = 0; scenario < kind.scenarios; ++scenario) {
    for (std::int64_t index = 0; index < lattice.batch_count(); ++index) {
      for (Ignition& fire : batches_.emplace_back(lattice.batch(index))) {
        fire.number = fire.number * kind.scenarios + scenario;
        fire.scenario = scenario;
        if (kind.periods > 1 && fire.number % 7 == 3 && !kind.seasons)
          fire.delays_s = {0.51 * settings_.weather.duration_s};
        if (kind.seasons) fire.course = course_of(fire.number, days, kind.hours);
      }
    }
  }
}

Tally DeviceJob::burn(SpreadEngine& engine) const {
  burn_each(engine, batches_);
  Tally tally = engine.take_tally();
  tally.sort_by_ignition();
  return tally;
}

}  // namespace burnscape::test
