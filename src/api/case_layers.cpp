#include <set>

#include "api/inputs.hpp"
#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "io/case/formula_set.hpp"
#include "io/landscape/layer_units.hpp"
#include "io/landscape/resampled_layer.hpp"
#include "io/tables/text_file.hpp"
#include "io/weather/moisture_file.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

/// A layer of percentages has the `percent` that one percent should become, and any other layer has none.
LayerSource open_layer(const InputFile& file, std::optional<double> percent, Weather& weather,
                       const Grid& grid, MemoryPlan& memory) {
  std::size_t periods = weather.wind_series ? weather.wind_series->timestamps_s.size() : 1;
  if (weather.stream) periods = weather.stream->rows.size();
  hold_memory(memory, ResampledLayer::bytes, file.path, "fewer layers");
  auto layer =
      std::make_shared<ResampledLayer>(file, grid, ResampledLayer::Kind::amounts, static_cast<int>(periods));
  weather.has_bands = weather.has_bands || layer->bands() > 1;
  // A percentage may be stored as a fraction, so its unit is parsed as that of canopy cover.
  const double factor =
      percent ? *percent * parse_layer_unit(Layer::cover, layer->unit()).value_or(LayerUnit{}).scale : 1;
  return [layer, factor](Box cells, int band) {
    Raster<double> values = layer->read(cells, band);
    for (double& value : values.values()) value *= factor;
    return values;
  };
}

void require_moisture(const Raster<double>& fractions, const Raster<LandCell>& land,
                      const MoistureClass& kind, const InputFile& file, const Grid& grid) {
  for_each_cell(land.box(), [&](Cell cell) {
    const double percent = fractions[cell] / units::percent;
    const bool is_needed = land[cell].ground == Ground::mapped && !is_non_burnable(land[cell].fuel) &&
                           (land[cell].fuel < first_formula_fuel || !std::isnan(percent));
    if (!is_needed || (percent >= kind.lowest_pct && percent <= kind.highest_pct)) return;
    throw FileError(file,
                    " has {} at x {:.10g}, y {:.10g}, which can burn; give every such cell a percentage from "
                    "{:g} to {:g}",
                    std::isnan(percent) ? "no value" : fmt::format("{:.10g}", percent),
                    grid.centre_of(cell).x, grid.centre_of(cell).y, kind.lowest_pct, kind.highest_pct);
  });
}

const FbpStandKey& stand_key_of(const FormulaLayer& layer) {
  return *std::ranges::find(fbp_stand_keys, layer.name, &FbpStandKey::name);
}

void require_stand(const Raster<double>& values, const FormulaLayer& layer) {
  const double highest = stand_key_of(layer).highest;
  for (const double value : values.values()) {
    if (value < 0 || value > highest * (1 + 1e-6))
      throw FileError(layer.file.value_or(InputFile{}),
                      " has the value {:.10g}; use 0 to {:g}, or declare it as nodata", value, highest);
  }
}

std::uint64_t scan_tile(const Inputs& inputs, Box tile, const std::set<int>& bands) {
  const Raster<LandCell> land = inputs.landscape->read(tile);
  Digest digest = Digest().add(Cell{tile.west, tile.north});
  const auto add = [&](const Raster<double>& values) {
    for (const double value : values.values()) digest.add(std::isnan(value) ? HUGE_VAL : value);
  };
  for (const int band : bands) {
    for (std::size_t index = 0; index < moisture_classes.size(); ++index) {
      const std::optional<InputFile>& file = inputs.settings.weather.moisture_rasters[index];
      if (!file) continue;
      const Raster<double> fractions = inputs.local->moistures[index](tile, band);
      require_moisture(fractions, land, moisture_classes[index], *file, inputs.grid());
      add(fractions);
    }
    for (std::size_t index = 0; const FormulaLayer& layer : inputs.settings.fire.layers) {
      const Raster<double> values = inputs.local->layers[index++](tile, band);
      if (inputs.settings.landscape.is_fbp) require_stand(values, layer);
      add(values);
    }
  }
  return digest.value();
}

bool has_rasters(const Case& settings) {
  return std::ranges::any_of(settings.weather.moisture_rasters, &std::optional<InputFile>::has_value) ||
         std::ranges::any_of(settings.fire.layers,
                             [](const FormulaLayer& layer) { return layer.file.has_value(); });
}

}  // namespace

std::shared_ptr<const LocalSources> open_local_sources(Case& settings, const Grid& grid, MemoryPlan& memory) {
  if (settings.fire.formulas.empty() && !has_rasters(settings)) return nullptr;
  LocalSources local{.formulas = compile_formulas(settings)};
  for (std::size_t index = 0; index < moisture_classes.size(); ++index) {
    if (const auto& file = settings.weather.moisture_rasters[index])
      local.moistures[index] = open_layer(*file, units::percent, settings.weather, grid, memory);
  }
  for (const FormulaLayer& layer : settings.fire.layers) {
    const bool is_percent = settings.landscape.is_fbp && stand_key_of(layer).unit < 1;
    local.layers.push_back(
        layer.file
            ? open_layer(*layer.file, is_percent ? std::optional(1.0) : std::nullopt, settings.weather, grid,
                         memory)
            : [value = layer.constant](Box cells, int /*band*/) { return Raster<double>(cells, value); });
  }
  return std::make_shared<const LocalSources>(std::move(local));
}

std::uint64_t scan_local_sources(Context& context, const Inputs& inputs) {
  if (!inputs.local || !has_rasters(inputs.settings)) return 0;
  std::set<int> bands;
  inputs.for_each_weather([&](const Conditions& weather) { bands.insert(weather.band); });
  const TileOwners owners(inputs.grid().box(), context.comm.size());
  std::uint64_t digest = 0;
  agree_on_errors(context.comm, [&] {
    for (std::int64_t round = 0; round < owners.rounds(); ++round) {
      context.stop.throw_if_met();
      const Box tile = owners.tile(context.comm.rank(), round);
      if (inputs.scan.data_mask.any_mapped(tile)) digest += scan_tile(inputs, tile, bands);
    }
  });
  return sum_over_ranks(context.comm, digest);
}

}  // namespace burnscape
