#include "io/report/map_outputs.hpp"

#include "io/report/map_picture.hpp"
#include "io/results/geotiff.hpp"

namespace burnscape {
namespace {

/// Copies fields that share a file from result.h5 to the bands of that GeoTIFF.
template <class Value>
void copy_fields(const MapExport& job, const std::vector<MapField>& fields) {
  GeoTiff<Value> file(job.folder / fields.front().file, job.grid,
                      {.bands = static_cast<int>(fields.size()), .threads = job.threads});
  file.set_metadata("BURN_PROBABILITY", job.heading.estimator.kind());
  for (int band = 1; const MapField& field : fields) {
    const ResultField<Value> source(job.folder / "result.h5", field.dataset);
    file.describe(field.meaning, field.unit, band);
    for_each_cell(job.data_mask.tiles().box(), [&](Cell tile) {
      job.stop_condition.throw_if_met();
      if (job.data_mask.tiles()[tile].any_mapped)
        file.write(source.read(intersection(storage_tiling.cells_of(tile), job.grid.box())), band);
    });
    ++band;
  }
  file.close();
}

/// Grows each positive pixel to 5 by 5, because a single pixel would not be seen.
Raster<float> as_dots(const Raster<float>& values) {
  Raster<float> dots = values;
  for_each_cell(values.box(), [&](Cell pixel) {
    if (values[pixel] <= 0) return;
    for_each_cell(intersection(Box::of(pixel).grown(2), values.box()),
                  [&](Cell near) { dots[near] = std::max(dots[near], values[pixel]); });
  });
  return dots;
}

std::vector<MapField> bands_of(const std::string& file, std::vector<MapField> fields) {
  std::erase_if(fields, [&](const MapField& field) { return field.file != file; });
  return fields;
}

}  // namespace

void MapExport::write_counts() const {
  copy_fields<std::uint32_t>(
      *this, {{.dataset = "burn_count", .file = "burn_count.tif", .meaning = "fires that burned the cell"}});
  // Some file systems have no symbolic links.
  std::error_code no_link;
  std::filesystem::create_symlink("result.h5", folder / "result.nc", no_link);
  if (no_link) std::filesystem::copy_file(folder / "result.h5", folder / "result.nc");
}

void MapExport::write_geotiff(const std::string& file) const {
  copy_fields<float>(*this, bands_of(file, heading.fields));
}

Canvas MapExport::draw(const MapField& field, const Hillshade& hillshade, const std::string& caption,
                       int longest_side_px) const {
  const std::vector<MapField> bands = bands_of(field.file, heading.fields);
  const auto band = 1 + std::ranges::find(bands, field.dataset, &MapField::dataset) - bands.begin();
  const Legend legend = field.unit.empty() ? Legend{field.title, caption, "%", 100}
                                           : Legend{field.title, caption, field.unit == "m" ? " m" : ""};
  const Raster<float> values =
      read_overview(folder / field.file, hillshade.sampling().side, static_cast<int>(band));
  return MapPicture(grid, hillshade, longest_side_px)
      .draw(field.is_scattered ? as_dots(values) : values, legend);
}

}  // namespace burnscape
