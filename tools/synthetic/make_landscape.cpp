// Writes a synthetic landscape of any size, and a case for it.
#include <mutex>
#include <thread>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "base/curve.hpp"
#include "base/threads.hpp"
#include "io/checkpoint/durable_files.hpp"
#include "io/results/geotiff.hpp"
#include "io/tables/text_output.hpp"
#include "model/case.hpp"
#include "tools/synthetic/landscapes.hpp"
#include "tools/synthetic/records.hpp"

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

constexpr const char* seasons_text =
    R"(# Synthetic: the landscape in zones, each with a generated weather record and fire record.
landscape: landscape.tif
weather: {zones: zones.tif}
ignitions: {seasons: 20}
output: {flame_length: true}
history:
  zones:
)";

/// Writes zones.tif, which has blocks with wavy borders, each zone's records, and seasons.yaml.
void write_zones(const std::filesystem::path& folder, const Grid& grid, Cell blocks) {
  const Vec2 size{1.0 * grid.columns / blocks.column, 1.0 * grid.rows / blocks.row};
  GeoTiff<std::uint32_t> file(folder / "zones.tif", grid, {.averages = false});
  file.describe("synthetic weather zone", "");
  for_each_tile_along_curve(grid.box(), storage_tiling, [&](Box box) {
    const auto block_at = [](double place, int count) {
      return std::clamp(static_cast<int>(place), 0, count - 1);
    };
    const Raster<double> eastward = tabulate({0, box.north, 1, box.south}, [&](Cell cell) {
      return synthetic::noise(7, {0.5, cell.row / size.y}, 0.7, 2);
    });
    const Raster<double> southward = tabulate({box.west, 0, box.east, 1}, [&](Cell cell) {
      return synthetic::noise(17, {cell.column / size.x, 0.5}, 0.7, 2);
    });
    file.write(tabulate(box, [&](Cell cell) -> std::uint32_t {
      return 1 + block_at(cell.column / size.x + 0.2 * eastward[{0, cell.row}], blocks.column) +
             blocks.column * block_at(cell.row / size.y + 0.2 * southward[{cell.column, 0}], blocks.row);
    }));
  });
  file.close();
  make_folder(folder / "records");
  std::string text = seasons_text;
  for_each_cell({0, 0, blocks.column, blocks.row}, [&, zone = 0](Cell block) mutable {
    const synthetic::RecordFiles records = synthetic::record_files(
        {.place_km = grid.cell_m / 1000 * Vec2{block.column * size.x, block.row * size.y},
         .fires_per_year = 12,
         .median_fire_ha = 600});
    write_text(folder / fmt::format("records/weather-{}.csv", ++zone), records.weather);
    write_text(folder / fmt::format("records/fires-{}.csv", zone), records.fires);
    text +=
        fmt::format("    {0}: {{weather: records/weather-{0}.csv, fires: records/fires-{0}.csv}}\n", zone);
  });
  write_text(folder / "seasons.yaml", text);
}

void write_landscape(const std::filesystem::path& folder, const synthetic::Patchwork& recipe, Cell zones) {
  const std::unique_ptr<LandscapeSource> landscape = synthetic::patchy_landscape(recipe);
  limit_raster_cache(200'000'000);
  // The landscape is centred near the middle of the conterminous United States, in its Albers projection.
  OGRSpatialReference crs;
  crs.importFromEPSG(5070);
  Grid grid = landscape->grid();
  grid.north_west = {-grid.columns * grid.cell_m / 2, 1'800'000 + grid.rows * grid.cell_m / 2};
  grid.crs_wkt = wkt_of(crs);

  make_folder(folder);
  GeoTiff<std::uint32_t> file(folder / "landscape.tif", grid, {.bands = layer_count, .averages = false});
  for (int band = 1; const char* name : layer_names)
    file.describe(fmt::format("synthetic {}", name), "", band++);
  const Box tiles = storage_tiling.tiles_over(grid.box());
  std::mutex writing;
  const int threads = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  parallel_for(threads, tiles.area(), [&](std::int64_t index) {
    const Box box = intersection(storage_tiling.cells_of(tiles.cell_at(index)), grid.box());
    const std::vector<Raster<std::uint32_t>> bands = synthetic::landfire_bands(landscape->read(box));
    const std::scoped_lock lock(writing);
    for (int number = 1; const Raster<std::uint32_t>& band : bands) file.write(band, number++);
  });
  file.close();
  write_text(folder / "case.yaml", case_text);
  if (zones.column > 0) write_zones(folder, grid, zones);
}

}  // namespace
}  // namespace burnscape

int main(int argc, char** argv) try {
  CLI::App app("Writes landscape.tif, a synthetic landscape, and case.yaml for it.", "make-landscape");
  std::string folder;
  burnscape::synthetic::Patchwork recipe;
  app.add_option("folder", folder)->required();
  app.add_option("columns", recipe.columns)->required()->check(CLI::Range(1, 1'000'000));
  app.add_option("rows", recipe.rows)->required()->check(CLI::Range(1, 1'000'000));
  app.add_option("--seed", recipe.seed)->capture_default_str();
  app.add_option("--relief", recipe.relief_m, "In metres")->capture_default_str()->check(CLI::Range(0, 8000));
  app.add_option("--cell", recipe.cell_m, "In metres")->capture_default_str()->check(CLI::Range(1, 1000));
  std::pair<int, int> zones;
  app.add_option("--zones", zones,
                 "Also write seasons.yaml, with so many columns and rows of zones and their records")
      ->check(CLI::Range(1, 40));
  CLI11_PARSE(app, argc, argv);
  burnscape::write_landscape(folder, recipe, {zones.first, zones.second});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
