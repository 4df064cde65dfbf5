// Writes a synthetic landscape of any size, and a case for it.
#include <CLI/CLI.hpp>
#include <mutex>
#include <thread>

#include "io/checkpoint/durable_files.hpp"
#include "io/results/geotiff.hpp"
#include "io/tables/text_output.hpp"
#include "kernels/device/threads.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape {
namespace {

constexpr const char* case_text = R"(# Synthetic: hills under patches of grass, shrub, timber and rock.
landscape: landscape.tif
weather:
  wind_speed: 30 km/h
  wind_from: 250
  moisture: {dead_1h: 4, dead_10h: 5, dead_100h: 6, live_herb: 40, live_woody: 70}
  duration: 10 h
ignitions: {every: 10}
)";

/// In LANDFIRE's order and units.
std::array<double, layer_count> bands_of(const LandCell& land) {
  return {land.elevation_m,
          std::atan(length(land.gradient)) / math::degree,
          math::bearing_deg(-1.0 * widen(land.gradient)),
          static_cast<double>(land.fuel),
          100 * land.canopy.cover,
          10 * land.canopy.height_m,
          10 * land.canopy.base_height_m,
          100 * land.canopy.bulk_density_kg_m3};
}

void write_landscape(const std::filesystem::path& folder, const synthetic::Patchwork& recipe) {
  const std::unique_ptr<LandscapeSource> landscape = synthetic::patchy_landscape(recipe);
  limit_raster_cache(200'000'000);
  // The conterminous United States' Albers projection, about its middle.
  OGRSpatialReference crs;
  crs.importFromEPSG(5070);
  Grid grid = landscape->grid();
  grid.north_west = {-grid.columns * grid.cell_m / 2, 1'800'000 + grid.rows * grid.cell_m / 2};
  grid.crs_wkt = wkt_of(crs);

  make_folder(folder);
  GeoTiff<std::uint32_t> file(folder / "landscape.tif", grid, {.bands = layer_count, .averages = false});
  for (std::size_t band = 0; band < layer_count; ++band)
    file.describe(concat("synthetic ", layer_names[band]), "", static_cast<int>(band) + 1);
  const Box tiles = storage_tiling.tiles_over(grid.box());
  std::mutex writing;
  parallel_for(static_cast<int>(std::max(1U, std::thread::hardware_concurrency())), tiles.area(),
               [&](std::int64_t index) {
                 const Raster<LandCell> land =
                     landscape->read(intersection(storage_tiling.cells_of(tiles.cell_at(index)), grid.box()));
                 const auto values = tabulate(land.box(), [&](Cell cell) { return bands_of(land[cell]); });
                 const std::scoped_lock lock(writing);
                 for (std::size_t band = 0; band < layer_count; ++band) {
                   file.write(tabulate(land.box(),
                                       [&](Cell cell) {
                                         return static_cast<std::uint32_t>(
                                             std::lround(std::max(values[cell][band], 0.0)));
                                       }),
                              static_cast<int>(band) + 1);
                 }
               });
  file.close();
  std::ofstream settings(folder / "case.yaml");
  settings << case_text;
  finish_writing(settings, folder / "case.yaml");
}

}  // namespace
}  // namespace burnscape

int main(int argc, char** argv) try {
  CLI::App app("Writes landscape.tif, a synthetic landscape of 30 m cells, and case.yaml for it.",
               "make-landscape");
  std::string folder;
  burnscape::synthetic::Patchwork recipe;
  app.add_option("folder", folder)->required();
  app.add_option("columns", recipe.columns)->required()->check(CLI::Range(1, 1'000'000));
  app.add_option("rows", recipe.rows)->required()->check(CLI::Range(1, 1'000'000));
  app.add_option("--seed", recipe.seed)->capture_default_str();
  app.add_option("--relief", recipe.relief_m, "In metres")->capture_default_str()->check(CLI::Range(0, 8000));
  CLI11_PARSE(app, argc, argv);
  burnscape::write_landscape(folder, recipe);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
