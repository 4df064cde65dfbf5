// Writes the two rasters of inputs/example.yaml, and the two records of inputs/seasons.yaml.
#include <iostream>

#include "base/hash.hpp"
#include "io/results/geotiff.hpp"
#include "io/tables/text_output.hpp"
#include "tools/synthetic/landscapes.hpp"
#include "tools/synthetic/records.hpp"

namespace burnscape {
namespace {

using synthetic::noise;

constexpr double coast_cell_m = 40;

/// One cell of the landscape of inputs/example.yaml: a Mediterranean coast, with the sea to the south.
struct CoastCell {
  double elevation_m;
  int corine_code;
};

/// Returns a CORINE class: beach, town, river or bare rock, or else vegetation in belts by elevation.
int coast_cover(Vec2 at, double inland_m, double elevation_m) {
  const double patch = noise(21, at, 1300, 3);
  const double detail = noise(31, at, 600, 2);
  if (inland_m < 60) return 331;
  if (inland_m < 1100 && patch > 0.1) return 112;
  if (std::fabs(at.x - 11500 + 2200 * noise(41, {0, at.y}, 6000, 3)) < 55 && elevation_m < 520) return 511;
  if (elevation_m > 820 && detail > 0.25) return 332;
  const auto one_of = [&](int high, int middling, int low) {
    if (detail > 0.27) return high;
    return detail > -0.2 ? middling : low;
  };
  const double belt_m = elevation_m + 330 * patch;
  if (belt_m < 110) return one_of(212, 324, 223);
  if (belt_m < 260) return one_of(323, 312, 313);
  if (belt_m < 520) return one_of(322, 311, 313);
  return one_of(321, 311, 312);
}

CoastCell coast_at(Cell cell) {
  const Vec2 at{cell.column * coast_cell_m, cell.row * coast_cell_m};
  const double inland_m = 15200 - at.y - 0.12 * at.x + 1900 * noise(1, at, 7000, 5);
  if (inland_m < 0) return {0, 523};
  const double ridges = 1 - std::fabs(noise(11, at, 5200, 5));
  const double elevation_m = (1 - math::exp(-inland_m / 5000)) *
                             (180 + 900 * ridges * ridges * (0.75 + 0.35 * noise(51, at, 11000, 2)));
  return {elevation_m, coast_cover(at, inland_m, elevation_m)};
}

void write_example(const std::filesystem::path& folder) {
  Grid grid{461, 445, coast_cell_m, {490000, 4700000}, ""};
  OGRSpatialReference crs;
  crs.importFromEPSG(32632);
  grid.crs_wkt = wkt_of(crs);
  const auto write = [&](const char* name, const char* description, auto member) {
    GeoTiff<std::uint32_t> file(folder / name, grid);
    file.describe(description, "");
    file.write(tabulate(grid.box(), [&](Cell cell) {
      return static_cast<std::uint32_t>(std::lround(coast_at(cell).*member));
    }));
    file.close();
  };
  write("elevation.tif", "synthetic elevation, m", &CoastCell::elevation_m);
  write("land_cover.tif", "synthetic CORINE class", &CoastCell::corine_code);
  GeoTiff<float> habitat(folder / "habitat.tif", grid);
  habitat.describe("synthetic habitat, ha", "");
  std::string homes = "x,y\n";
  habitat.write(tabulate(grid.box(), [&](Cell cell) {
    const int cover = coast_at(cell).corine_code;
    // The homes stand along the inland edge of the towns.
    const auto is_wild = [](int code) { return code > 310 && code < 330; };
    if (cover == 112 && is_wild(coast_at({cell.column, cell.row - 2}).corine_code) &&
        Digest().add(cell).fraction() < 0.5)
      homes += concat(grid.centre_of(cell).x, ",", grid.centre_of(cell).y, "\n");
    return cover == 311 ? static_cast<float>(grid.cell_area_ha()) : 0;
  }));
  habitat.close();
  write_text(folder / "homes.csv", homes);
  const synthetic::RecordFiles records =
      synthetic::record_files({.years = 12, .fires_per_year = 3, .median_fire_ha = 60});
  write_text(folder / "daily_weather.csv", records.weather);
  write_text(folder / "past_fires.csv", records.fires);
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
