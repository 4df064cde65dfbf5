// Writes a synthetic landscape of any size, and a case for it.
#include <mutex>
#include <thread>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "base/threads.hpp"
#include "io/checkpoint/durable_files.hpp"
#include "io/results/geotiff.hpp"
#include "io/tables/text_output.hpp"
#include "model/case.hpp"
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

void write_landscape(const std::filesystem::path& folder, const synthetic::Patchwork& recipe) {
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
