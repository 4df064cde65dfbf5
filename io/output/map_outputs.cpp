#include "io/output/map_outputs.hpp"

#include "io/output/geotiff.hpp"
#include "io/picture/map_picture.hpp"

namespace burnscape {
namespace {

template <class Value>
void copy_field(const MapExport& job, const std::string& field, const std::string& description) {
  const ResultField<Value> source(job.folder / "result.h5", field);
  GeoTiff<Value> file(job.folder / (field + ".tif"), job.grid, {.threads = job.threads});
  file.describe(description, "");
  for_each_cell(job.footprint.tiles().box(), [&](Cell tile) {
    job.curfew.enforce();
    if (job.footprint.tiles()[tile].any_mapped)
      file.write(source.read(intersection(storage_tiling.cells_of(tile), job.grid.box())));
  });
  file.close();
}

}  // namespace

ResultTile make_result_tile(CountTiles::Tile counts, const Raster<std::uint8_t>& mapped, std::int64_t fires) {
  ResultTile tile{std::move(counts), Raster<float>(mapped.box(), no_data_value)};
  for_each_cell(mapped.box(), [&](Cell cell) {
    if (mapped[cell] == 0) {
      tile.counts[cell] = no_data_count;
    } else {
      tile.probability[cell] = static_cast<float>(tile.counts[cell] / static_cast<double>(fires));
    }
  });
  return tile;
}

void MapExport::write_counts() const {
  copy_field<std::uint32_t>(*this, "burn_count", "fires that burned the cell");
  // Some file systems have no symbolic links.
  std::error_code no_link;
  std::filesystem::create_symlink("result.h5", folder / "result.nc", no_link);
  if (no_link) std::filesystem::copy_file(folder / "result.h5", folder / "result.nc");
}

void MapExport::write_probability(const Backdrop& backdrop, const std::string& caption) const {
  copy_field<float>(*this, "burn_probability", "burn probability, given one of the case's fires");
  MapPicture(grid, backdrop)
      .draw(read_overview(folder / "burn_probability.tif", backdrop.sampling().side),
            {"Burn probability", caption, "%", 100})
      .save_png(folder / "burn_probability.png");
}

}  // namespace burnscape
