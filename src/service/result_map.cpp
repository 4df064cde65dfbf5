#include "service/result_map.hpp"

#include <fstream>

#include <ogrsf_frmts.h>

#include "base/units.hpp"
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

nlohmann::json legend_of(const ValueRange& range, double unit) {
  nlohmann::json classes;
  for (const ValueClass& one : classes_of(range.times(1 / unit)))
    classes.push_back({{"from", unit * one.from},
                       {"to", unit * one.to},
                       {"colour", fmt::format("#{:06x}", one.colour.packed())}});
  return classes;
}

}  // namespace

std::string map_layers(const Job& job, const JobFolder& folder, bool us_units) {
  if (job.state != JobState::finished) throw HttpError(404, "the job has no map");
  std::vector<std::string> names = job.outputs;
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".tif"); });
  std::ranges::sort(names, {}, [](const std::string& name) {
    return std::pair(!is_among(name, {"burn_probability.tif", "difference.tif"}), name);
  });
  // Release 1 wrote no frame.
  std::ifstream stored(folder.path / "frame.json");
  const nlohmann::json frame = stored ? nlohmann::json::parse(stored) : nlohmann::json::object();
  const auto times_s = frame.value("times_s", std::vector<double>());
  nlohmann::json map{{"columns", job.estimate.columns},
                     {"rows", job.estimate.rows},
                     {"ground_cells_per_pixel", job.estimate.cells_per_pixel},
                     {"start", frame.value("start", nlohmann::json())},
                     {"overlays", frame.value("overlays", nlohmann::json::array())}};
  for (const std::string& name : names) {
    Band band(folder.results() / name, 1);
    for (int number = 1; number <= band.file->GetRasterCount(); ++number) {
      band.values = band.file->GetRasterBand(number);
      const ValueRange range = band.range();
      const bool is_in_feet = us_units && band.values->GetUnitType() == std::string("m");
      const bool is_by_time = name == "burn_probability_by_time.tif" && number <= std::ssize(times_s);
      map["levels"] = band.values->GetOverviewCount() + 1;
      map["cell_m"] = grid_of(*band.file, {}).cell_m;
      map["layers"].push_back(
          {{"file", name},
           {"band", number},
           {"meaning", band.values->GetDescription()},
           {"unit", band.values->GetUnitType()},
           {"highest", range.highest},
           {"lowest", range.lowest},
           {"minutes", is_by_time ? nlohmann::json(times_s[number - 1] / units::minute) : nlohmann::json()},
           {"classes", legend_of(range, is_in_feet ? units::foot : 1)}});
    }
  }
  return json_text(map);
}

std::string map_shapes(const std::filesystem::path& file) {
  constexpr int max_points = 200'000;
  if (file.extension() != ".gpkg") throw HttpError(404, "that output holds no outlines");
  const Grid grid = grid_of(*Band(file.parent_path() / "burn_probability.tif", 1).file, {});
  const GDALDatasetUniquePtr dataset = open_dataset({file}, GDAL_OF_VECTOR);
  OGRLayer& layer = *dataset->GetLayer(0);
  const int minutes = layer.GetLayerDefn()->GetFieldIndex("minutes");
  nlohmann::json shapes = nlohmann::json::array();
  int points = 0;
  for (const OGRFeatureUniquePtr& feature : layer) {
    if (points > max_points) break;
    nlohmann::json lines = nlohmann::json::array();
    for (const OGRPolygon* polygon : *feature->GetGeometryRef()->toMultiPolygon()) {
      nlohmann::json& line = lines.emplace_back();
      for (const OGRPoint& point : *polygon->getExteriorRing()) {
        const Vec2 place = grid.place_of({point.getX(), point.getY()});
        line.push_back({std::round(10 * place.x) / 10, std::round(10 * place.y) / 10});
        ++points;
      }
    }
    shapes.push_back(
        {{"minutes", minutes >= 0 ? nlohmann::json(feature->GetFieldAsDouble(minutes)) : nlohmann::json()},
         {"lines", lines}});
  }
  return json_text({{"shapes", shapes}, {"total", layer.GetFeatureCount()}});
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
