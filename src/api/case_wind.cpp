#include "api/case_wind.hpp"

#include <set>

#include "api/inputs.hpp"
#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "io/weather/station_file.hpp"
#include "io/weather/wind_grids.hpp"
#include "solvers/wind/diurnal_basis.hpp"
#include "solvers/wind/station_wind.hpp"

namespace burnscape {
namespace {

/// Replaces a wind's fields with those of heated and cooled ground. A case with one weather solves that
/// directly.
void add_slope_winds(const Inputs& inputs, bool has_one_wind, CaseWind& wind) {
  // A day's hours draw on five pairs and about ten slope winds.
  constexpr int fields_in_a_day = 22;
  const Case& settings = inputs.settings;
  const Conditions first = inputs.first_weather();
  bool is_steady = true;
  inputs.for_each_weather(
      [&](const Conditions& now) { is_steady = is_steady && now.time_s == first.time_s; });
  const auto basis =
      std::make_shared<DiurnalBasis>(inputs.sun_path(), first, is_steady, settings.weather.wind_height_m,
                                     typical_roughness(settings.wind.vegetation));
  if (has_one_wind && is_steady && (inputs.purpose != Purpose::run || !settings.weather.stream)) {
    const SurfaceWeather surface = basis->surface_weather_of(first);
    wind.fields = {{open_wind_ms(first), surface}, {{}, surface, FieldRecipe::Kind::slope_flow}};
    wind.slope_terms_of = [](const Conditions& /*now*/) { return std::vector{WindTerm{1}}; };
    return;
  }
  std::set<std::pair<double, double>> seen;
  inputs.for_each_weather([&](const Conditions& now) {
    if (seen.emplace(now.time_s, length(open_wind_ms(now))).second)
      basis->include(now, settings.weather.vary.has_value());
  });
  wind.fields = basis->solves();
  wind.most_cached_fields = fields_in_a_day;
  wind.terms_of = std::bind_front(&DiurnalBasis::wind_terms_of, basis);
  wind.slope_terms_of = std::bind_front(&DiurnalBasis::slope_terms_of, basis);
}

CaseWind wind_from_weather(const Inputs& inputs) {
  const Vec2 first_ms = open_wind_ms(inputs.first_weather());
  bool is_only =
      !inputs.settings.wind.superpose && (inputs.purpose != Purpose::run || !inputs.settings.weather.vary);
  inputs.for_each_weather([&](const Conditions& now) { is_only = is_only && open_wind_ms(now) == first_ms; });
  const WindBasis basis(is_only ? std::optional(first_ms) : std::nullopt);
  CaseWind wind{.fields = basis.solves(),
                .terms_of = [basis](const Conditions& now) { return basis.terms_of(open_wind_ms(now)); },
                .speed_of = [](const Conditions& now) { return length(open_wind_ms(now)); },
                // The speed-up hardly depends on the speed, and is the same in opposite winds.
                .speedup_class_of =
                    [](const Conditions& now) {
                      return static_cast<int>(math::bearing_deg(open_wind_ms(now)) / 22.5) % 8;
                    },
                .unsolved = uniform_wind(inputs.settings.weather, inputs.settings.fire_wind_height_m())};
  if (inputs.settings.wind.diurnal) add_slope_winds(inputs, is_only, wind);
  if (inputs.settings.wind.lee) {
    wind.exposure_field = wind.field_count();
    wind.fields.push_back({.kind = FieldRecipe::Kind::exposure});
  }
  return wind;
}

std::set<int> wind_numbers_in_use(const Inputs& inputs) {
  std::set<int> numbers;
  inputs.for_each_weather([&](const Conditions& weather) { numbers.insert(weather.wind_grid); });
  return numbers;
}

/// Returns a wind with one field for each of the numbered grids or sets of stations.
CaseWind wind_with_fields(const std::set<int>& in_use) {
  const auto terms_of = [numbers = std::vector(in_use.begin(), in_use.end())](const Conditions& now) {
    return std::vector<WindTerm>{
        {static_cast<int>(std::ranges::lower_bound(numbers, now.wind_grid) - numbers.begin()),
         now.perturbation.speed_factor, math::toward(now.perturbation.turn_deg)}};
  };
  return {.fields = std::vector<FieldRecipe>(in_use.size()), .terms_of = terms_of};
}

CaseWind wind_from_stations(const Inputs& inputs, const InputFile& file, Observer& observer) {
  const std::set<int> numbers = wind_numbers_in_use(inputs);
  CaseWind wind = wind_with_fields(numbers);
  wind.stations = read_stations(file, inputs.grid(), inputs.settings.weather, numbers, observer);
  std::map<int, double> fastest_ms;
  for (const auto& [number, stations] : wind.stations) {
    for (const Station& station : stations)
      fastest_ms[number] = std::max(fastest_ms[number], length(station.velocity_ms));
  }
  wind.speed_of = [fastest_ms](const Conditions& now) {
    return now.perturbation.speed_factor * fastest_ms.at(now.wind_grid);
  };
  wind.speedup_class_of = [](const Conditions& now) { return now.wind_grid; };
  const Vec2 first_ms = wind.stations.begin()->second.front().velocity_ms;
  wind.unsolved = [first_ms](Box /*cells*/, const Conditions& /*now*/) { return SurfaceWind(first_ms); };
  return wind;
}

/// Returns the wind of the user's grids as they are. Only a pilot's one thread calls it, so it needs no lock.
WindSource wind_as_given(const CaseWind& wind, const Grid& grid) {
  return [rasters = wind.rasters, mesh = wind.mesh, &grid, number = -1, grids = std::shared_ptr<WindGrids>()](
             Box cells, const Conditions& now) mutable {
    if (std::exchange(number, now.wind_grid) != now.wind_grid)
      grids = std::make_shared<WindGrids>(rasters.at(number), grid);
    const Grid part = mesh.part(columns_under(intersection(cells, grid.box()), mesh, grid));
    try {
      return SurfaceWind(grids->sample(part).velocity_ms, part, grid);
    } catch (const ExpectedError&) {
      // These cells lie within a gap, which only a whole patch can fill.
      return SurfaceWind();
    }
  };
}

CaseWind wind_from_grids(Inputs& inputs, const WindGridFiles& files, Observer& observer) {
  Case& settings = inputs.settings;
  const Grid& grid = inputs.grid();
  const std::vector<WindRasters> all =
      wind_rasters_of(files, settings.weather.wind_height_m, settings.weather);
  const std::set<int> numbers = wind_numbers_in_use(inputs);
  CaseWind wind = wind_with_fields(numbers);
  for (const int number : numbers) {
    const WindRasters& rasters = wind.rasters[number] = all.at(number);
    for (const InputFile& file : {rasters.speed, rasters.from}) inputs.watch.add(file, GDAL_OF_RASTER);
  }
  const WindGrids first(wind.rasters.begin()->second, grid);
  first.question_unit(observer);
  // Grids that are used as given keep their own pixels where they can.
  const std::optional<Grid> own_mesh =
      settings.wind.model == WindModel::grids && !settings.wind.mesh_m ? first.own_mesh() : std::nullopt;
  wind.mesh = own_mesh ? *own_mesh : wind_mesh_for(grid, settings.wind);
  wind.sample_given = [rasters = wind.rasters, &grid](const Grid& mesh, int field) {
    return WindGrids(std::next(rasters.begin(), field)->second, grid).sample(mesh);
  };
  wind.unsolved = wind_as_given(wind, grid);
  return wind;
}

}  // namespace

void CaseWind::add_stations_to(Digest& digest) const {
  for (const auto& [number, reports] : stations) {
    if (stations.size() > 1) digest.add(number);
    for (const Station& station : reports) {
      digest.add(station.place.x).add(station.place.y).add(station.height_m);
      digest.add(narrow(station.velocity_ms)).add(station.radius_m);
    }
  }
}

CaseWind choose_wind(Inputs& inputs, Observer& observer) {
  WindSettings& settings = inputs.settings.wind;
  CaseWind wind = settings.grids      ? wind_from_grids(inputs, *settings.grids, observer)
                  : settings.stations ? wind_from_stations(inputs, *settings.stations, observer)
                                      : wind_from_weather(inputs);
  if (settings.model == WindModel::uniform && inputs.purpose != Purpose::wind) return wind;
  if (!wind.has_mesh()) wind.mesh = wind_mesh_for(inputs.grid(), settings);
  if (settings.model == WindModel::terrain) settings.mesh_m = wind.mesh.cell_m;
  // The relief is not known yet, but this refuses before the scan a mesh that is too large on flat ground.
  wind.patches = lay_out_patches(wind.mesh, settings, 0);
  if (inputs.seasons) {
    // Seasons burn a storage tile at a time, and their fires reach beyond it.
    const auto across =
        2 + static_cast<std::int64_t>(2 * storage_tiling.side * inputs.grid().cell_m / settings.patch_m);
    wind.most_cached_patches = std::clamp<std::int64_t>(across * across, wind.most_cached_patches, 36);
  }
  return wind;
}

std::uint64_t scan_wind_files(Context& context, const Inputs& inputs) {
  Communicator& comm = context.comm;
  const CaseWind& wind = inputs.wind;
  const PatchLayout& layout = wind.patches;
  if (!wind.is_from_files()) return 0;
  inputs.memory.require(&MemoryPlan::room, wind_surface_bytes(layout.widest()), "a wind patch",
                        "a smaller wind.patch");
  std::uint64_t digest = 0;
  int with_gaps = -1;
  agree_on_errors(comm, [&] {
    for (std::int64_t index = comm.rank(); index < layout.patches().area(); index += comm.size()) {
      context.stop.throw_if_met();
      const Cell patch = layout.patches().cell_at(index);
      if (!has_land(layout, patch, wind.mesh, inputs.grid(), inputs.scan.data_mask)) continue;
      const Grid mesh = wind.mesh.part(layout.columns_of(patch));
      for (const auto& [number, stations] : wind.stations)
        require_full_reach({mesh, stations}, inputs.settings.wind);
      for (const auto& [number, rasters] : wind.rasters) {
        const GivenWind given = WindGrids(rasters, inputs.grid()).sample(mesh);
        if (given.has_gaps) with_gaps = std::max(with_gaps, number);
        Digest own;
        own.add(patch).add(given.height_m).add(mesh.cell_m).add(mesh.north_west.x).add(mesh.north_west.y);
        digest += own.add_bytes(std::as_bytes(given.velocity_ms.values())).value() * (2 * number + 1);
      }
    }
  });
  if (with_gaps = max_over_ranks(comm, with_gaps); with_gaps >= 0)
    context.observer.warn(wind.rasters.at(with_gaps).speed.path +
                          " has pixels with no data, which take the wind of their neighbours");
  return sum_over_ranks(comm, digest);
}

}  // namespace burnscape
