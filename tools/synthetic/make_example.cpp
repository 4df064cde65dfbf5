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
  const auto write = [&](const char* name, const char* description, auto member) {
    GeoTiff<std::uint32_t> file(folder / name, grid);
    file.describe(description, "");
    file.write(tabulate(grid.box(), [&](Cell cell) {
      return static_cast<std::uint32_t>(std::lround(synthetic::coast_at(cell).*member));
    }));
    file.close();
  };
  write("elevation.tif", "synthetic elevation, m", &synthetic::CoastCell::elevation_m);
  write("land_cover.tif", "synthetic CORINE class", &synthetic::CoastCell::corine_code);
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
