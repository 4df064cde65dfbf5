#include "io/output/map_outputs.hpp"

#include "io/output/geotiff.hpp"
#include "io/picture/map_picture.hpp"

namespace burnscape {

ResultTile make_result_tile(const LandscapeSource& landscape, const CountTiles& counts, std::int64_t fires,
                            Box box) {
  const Raster<LandCell> land = landscape.read(box);
  ResultTile tile{counts.read(box), Raster<float>(box, no_data_value)};
  for_each_cell(box, [&](Cell cell) {
    if (land[cell].ground == Ground::no_data) {
      tile.counts[cell] = no_data_count;
    } else {
      tile.probability[cell] = static_cast<float>(tile.counts[cell] / static_cast<double>(fires));
    }
  });
  return tile;
}

void export_maps(const std::filesystem::path& folder, const LandscapeSource& landscape,
                 const std::string& caption) {
  const Grid& grid = landscape.grid();
  const ResultReader result(folder / "result.h5");
  GeoTiff<std::uint32_t> counts(folder / "burn_count.tif", grid);
  GeoTiff<float> probability(folder / "burn_probability.tif", grid);
  counts.describe("fires that burned the cell", "");
  probability.describe("burn probability, given one of the case's fires", "");
  MapPicture picture(grid);
  for_each_cell(storage_tiling.tiles_over(grid.box()), [&](Cell place) {
    const Box box = intersection(storage_tiling.cells_of(place), grid.box());
    const ResultTile tile = result.read(box);
    counts.write(tile.counts);
    probability.write(tile.probability);
    const Raster<LandCell> land = landscape.read(box);
    for_each_cell(box, [&](Cell cell) { picture.add(cell, land[cell], tile.probability[cell]); });
  });
  counts.close();
  probability.close();
  picture.draw({"Burn probability", caption, "%", 100}).save_png(folder / "burn_probability.png");

  // Some file systems have no symbolic links.
  std::error_code no_link;
  std::filesystem::create_symlink("result.h5", folder / "result.nc", no_link);
  if (no_link) std::filesystem::copy_file(folder / "result.h5", folder / "result.nc");
}

}  // namespace burnscape
