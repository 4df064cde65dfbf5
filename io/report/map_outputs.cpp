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
  for (int band = 1; const MapField& field : fields) file.describe(field.meaning, field.unit, band++);
  for (int band = 1; const MapField& field : fields) {
    const ResultField<Value> source(job.folder / "result.h5", field.dataset);
    file.write_band(band++, [&](Box box) {
      job.stop_condition.throw_if_met();
      const Cell tile = storage_tiling.tile_of({box.west, box.north});
      const TileFacts facts = job.data_mask.tiles()[tile];
      if (!facts.any_mapped) return Raster<Value>();
      return facts.all_mapped && job.has_sums[tile] == 0 ? Raster<Value>(box) : source.read(box);
    });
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

void MapExport::write_geotiffs(int rank, int ranks) const {
  // Each file in turn, from the largest, goes to the rank that has the fewest bands so far.
  std::vector<std::vector<MapField>> files;
  for (const std::string& file : files_of(heading.fields)) files.push_back(bands_of(file, heading.fields));
  std::ranges::sort(files, std::greater<>(), &std::vector<MapField>::size);
  std::vector<std::size_t> bands(ranks);
  const auto is_own = [&](std::size_t more_bands) {
    const auto least = std::ranges::min_element(bands);
    *least += more_bands;
    return least - bands.begin() == rank;
  };
  for (const std::vector<MapField>& fields : files) {
    if (is_own(fields.size())) copy_fields<float>(*this, fields);
  }
  if (is_own(1)) write_counts();
}

Canvas draw_field(const std::filesystem::path& folder, const Grid& grid, const ResultHeading& heading,
                  const MapField& field, const Hillshade& hillshade, const std::string& caption,
                  int longest_side_px) {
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
