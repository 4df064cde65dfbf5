#include "api/burnscape.hpp"
#include "api/wind_driver.hpp"
#include "comm/collectives.hpp"
#include "io/results/geotiff.hpp"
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

/// The last three are made only under `weather.conditioning`.
constexpr std::array<BehaviorMap, 9> all_behavior_maps{{
    {"spread_rate", &BehaviorCell::rate_m_min, "head-fire spread rate along the slope", "m/min"},
    {"spread_direction", &BehaviorCell::direction_deg, "direction that the head moves toward", "degree",
     false},
    {"length_to_breadth", &BehaviorCell::length_to_breadth, "length to breadth", ""},
    {"fireline_intensity", &BehaviorCell::intensity_kw_m, "fireline intensity", "kW/m"},
    {"flame_length", &BehaviorCell::flame_length_m, "flame length", "m"},
    {"fire_type", &BehaviorCell::type, "0 none, 1 surface, 2 passive crown, 3 active crown", "", false},
    {"dead_1h", &BehaviorCell::dead_1h_pct, "conditioned 1 h dead fuel moisture", "percent"},
    {"dead_10h", &BehaviorCell::dead_10h_pct, "conditioned 10 h dead fuel moisture", "percent"},
    {"dead_100h", &BehaviorCell::dead_100h_pct, "conditioned 100 h dead fuel moisture", "percent"},
}};

}  // namespace

Maps behavior(Context& context, const Inputs& inputs, const OutputOptions& output) {
  inputs.require_purpose(Purpose::behavior);
  const DeadMoistures dead =
      inputs.local && inputs.local->conditioned ? inputs.local->conditioned(inputs.first_weather()) : nullptr;
  const std::span behavior_maps(all_behavior_maps.data(), all_behavior_maps.size() - (dead ? 0 : 3));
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
  Maps maps;
  std::vector<GeoTiff<float>> files;
  on_root(context.comm, [&] {
    for (const BehaviorMap& map : behavior_maps) {
      if (folder.empty()) {
        maps[map.stem] = Raster<float>(inputs.grid().box(), no_data_value);
      } else {
        files
            .emplace_back(folder / names[files.size()], inputs.grid(),
                          GeoTiffOptions{.averages = map.averages})
            .describe(map.name, map.unit);
      }
    }
  });
  const auto write = [&](View<const BehaviorCell> cells) {
    for (std::size_t index = 0; const BehaviorMap& map : behavior_maps) {
      const Raster<float> tile = tabulate(cells.box, [&](Cell cell) { return cells[cell].*map.member; });
      folder.empty() ? maps[map.stem].paste(tile) : files[index++].write(tile);
    }
  };
  map_behavior(context.comm, problem, dead, inputs.scan.data_mask, context.resources.backend.threads(), write,
               context.observer);
  on_root(context.comm, [&] { std::ranges::for_each(files, &GeoTiff<float>::close); });
  transaction.publish();
  return maps;
}

}  // namespace burnscape
