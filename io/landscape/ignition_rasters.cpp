#include "io/landscape/ignition_rasters.hpp"

#include "model/scenarios.hpp"

namespace burnscape {

std::function<Raster<double>(Box)> open_density(const InputFile& file, const Grid& grid) {
  return [layer = std::make_shared<ResampledLayer>(file, grid, ResampledLayer::Kind::amounts)](Box tile) {
    Raster<double> density = *layer->tile_around({tile.west, tile.north});
    for (double& value : density.values()) {
      if (value < 0 || std::isinf(value))
        throw FileError(layer->file(), " has a density of {:.10g}; declare that value as nodata", value);
      if (std::isnan(value)) value = 0;
    }
    return density;
  };
}

std::function<Raster<int>(Box)> open_zone_tiles(const InputFile& file, const Grid& grid) {
  return [layer = std::make_shared<ResampledLayer>(file, grid, ResampledLayer::Kind::classes)](Box tile) {
    const std::shared_ptr<const Raster<double>> values = layer->tile_around({tile.west, tile.north});
    return tabulate(tile, [&](Cell cell) {
      const double zone = (*values)[cell];
      if (std::isnan(zone)) return no_zone;
      if (zone != std::floor(zone) || std::fabs(zone) > 2e9)
        throw FileError(
            layer->file(),
            " has the value {:.10g}; number the zones with whole numbers, or declare it as nodata", zone);
      return static_cast<int>(zone);
    });
  };
}

}  // namespace burnscape
