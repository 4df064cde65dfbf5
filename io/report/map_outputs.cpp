#include "io/report/map_outputs.hpp"

#include <mutex>

#include "comm/collectives.hpp"
#include "io/report/map_picture.hpp"
#include "io/results/shared_geotiffs.hpp"

namespace burnscape {
namespace {

/// Copies fields from result.h5 to the bands of their GeoTIFFs.
template <class Value>
void copy_fields(Communicator& comm, const MapExport& job, const std::vector<MapField>& fields) {
  SharedGeoTiffs<Value> copies{.grid = job.grid, .threads = job.threads};
  for (const MapField& field : fields) {
    if (copies.files.empty() || copies.files.back().path.filename() != field.file)
      copies.files.push_back({.path = job.folder / field.file,
                              .metadata = {{"BURN_PROBABILITY", job.heading.estimator.kind()}},
                              .gain_is_good = field.gain_is_good});
    copies.files.back().bands.push_back({field.meaning, field.unit});
  }
  // HDF5 serves one thread at a time. Each open field has a cache, so only the last is kept open.
  std::mutex reading;
  std::optional<ResultField<Value>> source;
  std::int64_t open_band = -1;
  copies.tiles_at = [&](Box box, Range bands) -> std::vector<Raster<Value>> {
    job.stop_condition.throw_if_met();
    const Cell tile = storage_tiling.tile_of({box.west, box.north});
    const TileFacts facts = job.data_mask.tiles()[tile];
    if (!facts.any_mapped) return {};
    if (facts.all_mapped && job.has_sums[tile] == 0) return {Raster<Value>(box)};
    const std::scoped_lock lock(reading);
    if (!source || open_band != bands.begin)
      source.emplace(job.folder / "result.h5", fields[bands.begin].dataset);
    open_band = bands.begin;
    return {source->read(box)};
  };
  copies.write(comm);
}

/// Grows the pixels whose size is above `least` to squares, if they are so few that they would not be seen.
/// An overview's pixel is the mean of `cells` cells, and its dot shows their sum, as if one cell held it all.
Raster<float> with_dots(const Raster<float>& values, double least, int cells) {
  const auto size_of = [](float value) { return value == no_data_value ? 0 : std::fabs(value); };
  const auto is_dot = [&](float value) { return size_of(value) * static_cast<float>(cells) > least; };
  Raster<float> dots = values;
  if (std::ranges::count_if(values.values(), is_dot) > values.box().area() / 50) return dots;
  for_each_cell(values.box(), [&](Cell pixel) {
    if (!is_dot(values[pixel])) return;
    for_each_cell(intersection(Box::of(pixel).grown(2), values.box()), [&](Cell near) {
      dots[near] = std::ranges::max(dots[near], values[pixel] * static_cast<float>(cells), {}, size_of);
    });
  });
  return dots;
}

std::vector<MapField> bands_of(const std::string& file, std::vector<MapField> fields) {
  std::erase_if(fields, [&](const MapField& field) { return field.file != file; });
  return fields;
}

}  // namespace

void MapExport::write_geotiffs(Communicator& comm) const {
  copy_fields<float>(comm, *this, heading.fields);
  if (!with_counts) return;
  copy_fields<std::uint32_t>(
      comm, *this,
      {{.dataset = "burn_count", .file = "burn_count.tif", .meaning = "fires that burned the cell"}});
  on_root(comm, [&] {
    // Some file systems have no symbolic links.
    std::error_code no_link;
    std::filesystem::create_symlink("result.h5", folder / "result.nc", no_link);
    if (no_link) std::filesystem::copy_file(folder / "result.h5", folder / "result.nc");
  });
}

Canvas draw_field(const std::filesystem::path& folder, const MapPicture& picture,
                  const ResultHeading& heading, const MapField& field, const std::string& caption) {
  const std::vector<MapField> bands = bands_of(field.file, heading.fields);
  const auto band = 1 + std::ranges::find(bands, field.dataset, &MapField::dataset) - bands.begin();
  const DisplayUnit unit = field.unit.empty()  ? in_percent
                           : field.unit == "m" ? picture.units().length()
                                               : DisplayUnit{field.unit == "kW/m" ? " kW/m" : ""};
  auto [values, range] =
      read_overview(folder / field.file, picture.cells_per_pixel(), static_cast<int>(band));
  if (field.is_scattered)
    values = with_dots(values, std::max(range.highest, -range.lowest) / 50,
                       picture.cells_per_pixel() * picture.cells_per_pixel());
  return picture.draw(values, {field.title, caption, unit}, classes_of(range.times(unit.factor)));
}

}  // namespace burnscape
