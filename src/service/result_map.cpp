#include "service/result_map.hpp"

#include "io/landscape/raster_frame.hpp"
#include "model/map_classes.hpp"
#include "service/http_error.hpp"
#include "service/json_text.hpp"

namespace burnscape {
namespace {

constexpr int map_tile_side = 256;

/// A Band is one open band of a GeoTIFF.
struct Band {
  GDALDatasetUniquePtr file;
  GDALRasterBand* values = nullptr;

  Band(const std::filesystem::path& path, int band) {
    prepare_gdal();
    constexpr std::array<const char*, 2> drivers{"GTiff", nullptr};
    file.reset(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER, drivers.data()));
    if (!file || band < 1 || band > file->GetRasterCount()) throw HttpError(404, "there is no such layer");
    values = file->GetRasterBand(band);
  }

  /// Reads pixels of the band at level 0, and of its overviews at higher levels. No data becomes NaN.
  [[nodiscard]] Raster<double> read(Box pixels, int level) const {
    if (level < 0 || level > values->GetOverviewCount()) throw HttpError(404, "there is no such level");
    GDALRasterBand& layer = level == 0 ? *values : *values->GetOverview(level - 1);
    Raster<double> result(pixels, NAN);
    if (const Box inside = intersection(pixels, {0, 0, layer.GetXSize(), layer.GetYSize()}); !inside.empty())
      result.paste(read_box(layer, inside, {}));
    std::ranges::replace(result.values(), values->GetNoDataValue(), NAN);
    return result;
  }

  /// Returns the range that the band has stored. Release 1 stored none, so then the whole band is read.
  [[nodiscard]] ValueRange range() const {
    if (const char* stored = values->GetMetadataItem(ValueRange::item)) return ValueRange::from_text(stored);
    ValueRange found;
    const Box all{0, 0, values->GetXSize(), values->GetYSize()};
    for_each_cell(storage_tiling.tiles_over(all), [&](Cell tile) {
      found.add<double>(read_box(*values, intersection(storage_tiling.cells_of(tile), all), {}).values(),
                        values->GetNoDataValue());
    });
    return found;
  }
};

}  // namespace

std::string map_layers(const Job& job, const JobFolder& folder) {
  if (job.state != JobState::finished) throw HttpError(404, "the job has no map");
  std::vector<std::string> names = job.outputs;
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".tif"); });
  std::ranges::sort(names, {},
                    [](const std::string& name) { return std::pair(name != "burn_probability.tif", name); });
  nlohmann::json map{{"columns", job.estimate.columns},
                     {"rows", job.estimate.rows},
                     {"ground_cells_per_pixel", job.estimate.cells_per_pixel}};
  for (const std::string& name : names) {
    Band band(folder.results() / name, 1);
    for (int number = 1; number <= band.file->GetRasterCount(); ++number) {
      band.values = band.file->GetRasterBand(number);
      const ValueRange range = band.range();
      nlohmann::json classes;
      for (const ValueClass& one : classes_of(range))
        classes.push_back(
            {{"from", one.from}, {"to", one.to}, {"colour", fmt::format("#{:06x}", one.colour.packed())}});
      map["levels"] = band.values->GetOverviewCount() + 1;
      map["cell_m"] = grid_of(*band.file, {}).cell_m;
      map["layers"].push_back({{"file", name},
                               {"band", number},
                               {"meaning", band.values->GetDescription()},
                               {"unit", band.values->GetUnitType()},
                               {"highest", range.highest},
                               {"classes", classes}});
    }
  }
  return json_text(map);
}

std::string map_tile(const std::filesystem::path& file, int band, int level, Cell tile) {
  const Raster<double> values = Band(file, band).read(Tiling{map_tile_side}.cells_of(tile), level);
  const std::vector<float> floats(values.values().begin(), values.values().end());
  return {reinterpret_cast<const char*>(floats.data()), floats.size() * sizeof(float)};
}

std::string map_value(const std::filesystem::path& file, int band, Cell cell) {
  const Band layer(file, band);
  const Vec2 centre = grid_of(*layer.file, {}).centre_of(cell);
  return json_text({{"value", layer.read(Box::of(cell), 0)[cell]}, {"x", centre.x}, {"y", centre.y}});
}

}  // namespace burnscape
