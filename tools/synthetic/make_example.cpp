// Writes the two rasters of inputs/example.yaml.
#include <iostream>

#include "io/results/geotiff.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape {
namespace {

void write_example(const std::filesystem::path& folder) {
  Grid grid = synthetic::coast_grid();
  OGRSpatialReference crs;
  crs.importFromEPSG(32632);
  grid.crs_wkt = wkt_of(crs);
  const Raster<synthetic::CoastCell> coast = tabulate(grid.box(), synthetic::coast_at);
  const auto write = [&](const char* name, const char* description, auto value_of) {
    GeoTiff<std::uint32_t> file(folder / name, grid);
    file.describe(description, "");
    file.write(
        tabulate(grid.box(), [&](Cell cell) { return static_cast<std::uint32_t>(value_of(coast[cell])); }));
    file.close();
  };
  write("elevation.tif", "synthetic elevation, m",
        [](const auto& cell) { return std::lround(cell.elevation_m); });
  write("land_cover.tif", "synthetic CORINE class", [](const auto& cell) { return cell.corine_code; });
}

}  // namespace
}  // namespace burnscape

int main(int argc, char** argv) try {
  if (argc != 2) throw burnscape::InputError("usage: make-example FOLDER");
  burnscape::write_example(argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
