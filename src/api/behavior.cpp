#include "api/burnscape.hpp"
#include "api/wind_driver.hpp"
#include "base/threads.hpp"
#include "io/results/shared_geotiffs.hpp"
#include "run/behavior_phase.hpp"

namespace burnscape {
namespace {

/// A BehaviorMap is one of the rasters that `behavior` makes.
struct BehaviorMap {
  const char* stem;
  float BehaviorCell::* member;
  const char* name;
  const char* unit;
  bool averages = true;  ///< The overviews may average the values, which is wrong for classes and angles.
};

constexpr std::array<BehaviorMap, 6> usual_maps{{
    {"spread_rate", &BehaviorCell::rate_m_min, "head-fire spread rate along the slope", "m/min"},
    {"spread_direction", &BehaviorCell::direction_deg, "direction that the head moves toward", "degree",
     false},
    {"length_to_breadth", &BehaviorCell::length_to_breadth, "length to breadth", ""},
    {"fireline_intensity", &BehaviorCell::intensity_kw_m, "fireline intensity", "kW/m"},
    {"flame_length", &BehaviorCell::flame_length_m, "flame length", "m"},
    {"fire_type", &BehaviorCell::type, "0 none, 1 surface, 2 passive crown, 3 active crown", "", false},
}};
constexpr std::array<BehaviorMap, 2> fbp_maps{{
    {"crown_fraction_burned", &BehaviorCell::crown_fraction, "crown fraction burned", ""},
    {"fuel_consumption", &BehaviorCell::consumption_kg_m2, "total fuel consumption", "kg/m2"},
}};
constexpr std::array<BehaviorMap, 3> conditioned_maps{{
    {"dead_1h", &BehaviorCell::dead_1h_pct, "conditioned 1 h dead fuel moisture", "percent"},
    {"dead_10h", &BehaviorCell::dead_10h_pct, "conditioned 10 h dead fuel moisture", "percent"},
    {"dead_100h", &BehaviorCell::dead_100h_pct, "conditioned 100 h dead fuel moisture", "percent"},
}};

}  // namespace

Maps behavior(Context& context, const Inputs& inputs, const OutputOptions& output) {
  inputs.require_purpose(Purpose::behavior);
  const DeadMoistures dead =
      inputs.local && inputs.local->conditioned ? inputs.local->conditioned(inputs.first_weather()) : nullptr;
  std::vector behavior_maps(usual_maps.begin(), usual_maps.end());
  if (inputs.settings.landscape.is_fbp)
    behavior_maps.insert(behavior_maps.end(), fbp_maps.begin(), fbp_maps.end());
  if (dead) behavior_maps.insert(behavior_maps.end(), conditioned_maps.begin(), conditioned_maps.end());
  std::vector<std::string> names(behavior_maps.size());
  std::ranges::transform(behavior_maps, names.begin(),
                         [](const BehaviorMap& map) { return std::string(map.stem) + ".tif"; });
  OutputTransaction transaction(context.comm, inputs, output, "behavior", names);

  const std::filesystem::path folder = transaction.begin_writing();
  WindDriver winds(context, inputs, {output}, folder);
  const SpreadProblem problem =
      make_spread_problem(inputs.settings, *inputs.landscape, winds.for_fires(std::nullopt).at_20ft,
                          inputs.first_weather(), inputs.local);

  context.observer.begin(Phase::behavior, "mapping fire behaviour");
  const auto tiles_at = [&](Box box, Range /*bands*/) {
    std::vector<Raster<float>> tiles;
    if (!inputs.scan.data_mask.any_mapped(box)) return tiles;
    const Raster<BehaviorCell> cells = behavior_over(problem, dead, box);
    for (const BehaviorMap& map : behavior_maps)
      tiles.push_back(tabulate(box, [&](Cell cell) { return cells[cell].*map.member; }));
    return tiles;
  };
  const int threads = context.resources.backend.threads();
  if (folder.empty()) {
    const Box grid = inputs.grid().box();
    const Box tiles = storage_tiling.tiles_over(grid);
    Maps maps;
    for (const BehaviorMap& map : behavior_maps) maps[map.stem] = Raster<float>(grid, no_data_value);
    parallel_for(threads, tiles.area(), [&](std::int64_t index) {
      for (std::size_t band = 0; const Raster<float>& tile : tiles_at(
                                     intersection(storage_tiling.cells_of(tiles.cell_at(index)), grid), {}))
        maps.at(behavior_maps[band++].stem).paste(tile);
    });
    return maps;
  }
  SharedGeoTiffs<float> rasters{inputs.grid(), {},      tiles_at,
                                true,          threads, [&](double done) { context.observer.advance(done); }};
  for (const BehaviorMap& map : behavior_maps)
    rasters.files.push_back({folder / names[rasters.files.size()], {{map.name, map.unit}}, map.averages});
  rasters.write(context.comm);
  transaction.publish();
  return {};
}

}  // namespace burnscape
