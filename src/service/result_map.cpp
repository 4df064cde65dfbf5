#include "service/result_map.hpp"

#include "io/landscape/raster_frame.hpp"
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

  /// Returns the band's maximum. A large raster is sampled through an overview.
  [[nodiscard]] double highest() const {
    const int level = std::max(0, values->GetOverviewCount() - 2);
    const Raster<double> coarse =
        read({0, 0, (values->GetXSize() >> level) + 1, (values->GetYSize() >> level) + 1}, level);
    double maximum = 0;
    for (const double value : coarse.values()) maximum = std::fmax(maximum, value);
    return maximum;
  }
};

}  // namespace

std::string map_layers(const Job& job, const JobFolder& folder) {
  constexpr int max_bands = 24;
  if (job.state != JobState::finished) throw HttpError(404, "the job has no map");
  std::vector<std::string> names = job.outputs;
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".tif"); });
  std::ranges::sort(names, {},
                    [](const std::string& name) { return std::pair(name != "burn_probability.tif", name); });
  nlohmann::json map{{"columns", job.estimate.columns},
                     {"rows", job.estimate.rows},
                     {"ground_cells_per_pixel", job.estimate.cells_per_pixel}};
  for (const std::string& name : names) {
    for (int number = 1, bands = 1; number <= bands; ++number) {
      const Band band(folder.results() / name, number);
      bands = std::min(band.file->GetRasterCount(), max_bands);
      map["levels"] = band.values->GetOverviewCount() + 1;
      map["cell_m"] = grid_of(*band.file, {}).cell_m;
      map["layers"].push_back({{"file", name},
                               {"band", number},
                               {"meaning", band.values->GetDescription()},
                               {"unit", band.values->GetUnitType()},
                               {"highest", band.highest()}});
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
