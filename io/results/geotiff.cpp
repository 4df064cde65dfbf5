#include "io/results/geotiff.hpp"

#include <bit>

#include <fmt/format.h>

#include "io/results/colour_ramp.hpp"
#include "io/tables/text_output.hpp"

namespace burnscape {
namespace {

template <class Value>
constexpr GDALDataType gdal_type = std::is_same_v<Value, float> ? GDT_Float32 : GDT_UInt32;

/// Reads or writes a box of a band, and returns whether that succeeded.
template <class Value>
bool transfer(GDALRWFlag direction, GDALRasterBand& band, const Raster<Value>& values) {
  const Box box = values.box();
  // GDAL has one signature for reading and writing.
  auto* memory = const_cast<Value*>(values.values().data());
  return band.RasterIO(direction, box.west, box.north, box.width(), box.height(), memory, box.width(),
                       box.height(), gdal_type<Value>, 0, 0, nullptr) == CE_None;
}

Box box_of(GDALRasterBand& band) { return {0, 0, band.GetXSize(), band.GetYSize()}; }

/// Writes `fine` into `coarse` at half the resolution: the mean, or the first, of each 2 by 2 valid cells.
template <class Value>
void halve(const Raster<Value>& fine, bool averages, Raster<Value>& coarse) {
  const Box box = fine.box();
  const Box pixels = Tiling{2}.tiles_over(box);
  for (int row = pixels.north; row < pixels.south; ++row) {
    const Value* upper = &fine[{box.west, 2 * row}];
    const Value* lower = 2 * row + 1 < box.south ? upper + box.width() : nullptr;
    Value* pixel = &coarse[{pixels.west, row}];
    for (int west = 0; west < box.width(); west += 2, ++pixel) {
      double sum = 0;
      int count = 0;
      const auto add = [&](const Value* line, int column) {
        if (line == nullptr || column == box.width() || line[column] == no_data<Value> ||
            (count > 0 && !averages))
          return;
        sum += line[column];
        ++count;
      };
      add(upper, west);
      add(upper, west + 1);
      add(lower, west);
      add(lower, west + 1);
      if (count > 0)
        *pixel =
            static_cast<Value>((count == 4 ? sum / 4 : sum / count) + (std::is_integral_v<Value> ? 0.5 : 0));
    }
  }
}

/// Writes a style for QGIS that colours the first band from 0, which is transparent, up to `highest`.
void write_qgis_style(const std::filesystem::path& raster, double highest) {
  if (highest <= 0) highest = 1;
  std::ofstream file(style_path_of(raster));
  file << fmt::format(R"(<!DOCTYPE qgis>
<qgis version="3.22" styleCategories="Symbology"><pipe>
<rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.85" classificationMin="0" classificationMax="{:.7g}">
<rastershader><colorrampshader colorRampType="INTERPOLATED">
)",
                      highest);
  const auto add = [&](double share, Colour colour, int alpha) {
    file << fmt::format(R"(<item value="{0:.7g}" label="{0:.3g}" color="#{1:06x}" alpha="{2}"/>{3})",
                        highest * share, colour.packed(), alpha, '\n');
  };
  add(0, ramp_colours.front(), 0);
  for (double stop = 0; const Colour colour : ramp_colours)
    add(std::max(1e-6, stop++ / (ramp_colours.size() - 1)), colour, 255);
  file << "</colorrampshader></rastershader></rasterrenderer></pipe></qgis>\n";
  finish_writing(file, style_path_of(raster));
}

}  // namespace

std::filesystem::path style_path_of(std::filesystem::path raster) { return raster.replace_extension(".qml"); }

void require_written(const std::filesystem::path& path, bool succeeded) {
  if (!succeeded) throw RunError(fmt::format("cannot write {} ({})", path.string(), gdal_error()));
}

void save_copy(GDALDataset& raster, const char* driver, const std::filesystem::path& path,
               const char* option) {
  const std::array<const char*, 2> options{option, nullptr};
  const GDALDatasetUniquePtr copy(GDALDataset::FromHandle(GDALCreateCopy(
      GDALGetDriverByName(driver), path.c_str(), &raster, 0, options.data(), nullptr, nullptr)));
  require_written(path, copy != nullptr);
}

template <class Value>
GeoTiff<Value>::GeoTiff(const std::filesystem::path& path, const Grid& grid, const GeoTiffOptions& choices)
    : path_(path),
      options_(choices),
      tiles_(storage_tiling.tiles_over(grid.box())),
      written_(choices.bands, std::vector<bool>(tiles_.area())) {
  prepare_gdal();
  CPLStringList options(CSLTokenizeString("TILED=YES COMPRESS=DEFLATE ZLEVEL=1 BIGTIFF=YES INTERLEAVE=BAND"));
  options.SetNameValue("PREDICTOR", std::is_integral_v<Value> ? "2" : "1");
  options.SetNameValue("SPARSE_OK", choices.sparse ? "YES" : "NO");
  if (choices.threads > 1) options.SetNameValue("NUM_THREADS", std::to_string(choices.threads).c_str());
  dataset_.reset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      path.c_str(), grid.columns, grid.rows, choices.bands, gdal_type<Value>, options.List()));
  require_written(path_, dataset_ != nullptr);
  dataset_->SetGeoTransform(geotransform_of(grid).data());
  if (!grid.crs_wkt.empty()) dataset_->SetProjection(grid.crs_wkt.c_str());
  dataset_->GetRasterBand(1)->SetNoDataValue(no_data<Value>);
}

template <class Value>
void GeoTiff<Value>::describe(const std::string& name, const std::string& unit, int band) {
  dataset_->GetRasterBand(band)->SetDescription(name.c_str());
  if (!unit.empty()) dataset_->GetRasterBand(band)->SetUnitType(unit.c_str());
}

template <class Value>
void GeoTiff<Value>::write(const Raster<Value>& values, int band) {
  if (values.box().empty()) return;
  require_written(path_, transfer(GF_Write, *dataset_->GetRasterBand(band), values));
  Value highest = highest_;
  const std::span<const Value> all = values.values();
#pragma omp simd reduction(max : highest)
  for (std::size_t index = 0; index < all.size(); ++index)
    highest = math::max<Value>(highest, all[index] == no_data<Value> ? 0 : all[index]);
  highest_ = highest;
  for_each_cell(storage_tiling.tiles_over(values.box()),
                [&](Cell tile) { written_[band - 1][tiles_.index_of(tile)] = true; });
}

// The recursion is depth first, so it holds only one tile of each level. GDAL's own builder would hold whole
// rows, and would visit the tiles that were never written.
template <class Value>
Raster<Value> GeoTiff<Value>::build_overview(int band, int level, Cell tile, const TileAt& full_tile) {
  GDALRasterBand& full = *dataset_->GetRasterBand(band);
  GDALRasterBand& layer = level == 0 ? full : *full.GetOverview(level - 1);
  const Box box = intersection(storage_tiling.cells_of(tile), box_of(layer));
  if (box.empty()) return {};
  if (level == 0) return full_tile(box);
  Raster<Value> values;
  for_each_cell(Tiling{2}.cells_of(tile), [&](Cell quarter) {
    const Raster<Value> fine = build_overview(band, level - 1, quarter, full_tile);
    if (fine.box().empty()) return;
    if (values.box().empty()) values = Raster<Value>(box, no_data<Value>);
    halve(fine, options_.averages, values);
  });
  if (!values.box().empty()) require_written(path_, transfer(GF_Write, layer, values));
  return values;
}

template <class Value>
void GeoTiff<Value>::build_overviews(int band, const TileAt& full_tile) {
  std::vector<int> factors;
  for (int factor = 2; factor / 2 < std::max(tiles_.width(), tiles_.height()); factor *= 2)
    factors.push_back(factor);
  const int levels = static_cast<int>(factors.size());
  // With resampling "NONE", GDAL only makes room for the overviews.
  if (dataset_->GetRasterBand(1)->GetOverviewCount() < levels)
    require_written(path_, GDALBuildOverviews(dataset_.get(), "NONE", levels, factors.data(), 0, nullptr,
                                              nullptr, nullptr) == CE_None);
  build_overview(band, levels, {}, full_tile);
  written_[band - 1].clear();
}

template <class Value>
void GeoTiff<Value>::write_band(int band, const TileAt& tile_at) {
  build_overviews(band, [&](Box box) {
    Raster<Value> values = tile_at(box);
    write(values, band);
    // A block that stayed in GDAL's cache would be compressed by whichever thread next needs the room.
    const Cell tile = storage_tiling.tile_of({box.west, box.north});
    require_written(path_, values.box().empty() ||
                               dataset_->GetRasterBand(band)->FlushBlock(tile.column, tile.row) == CE_None);
    return values;
  });
}

template <class Value>
void GeoTiff<Value>::close() {
  CPLErrorReset();
  for (int band = 1; band <= options_.bands; ++band) {
    if (written_[band - 1].empty()) continue;
    build_overviews(band, [&](Box box) {
      if (!written_[band - 1][tiles_.index_of(storage_tiling.tile_of({box.west, box.north}))])
        return Raster<Value>();
      Raster<Value> values(box);
      require_written(path_, transfer(GF_Read, *dataset_->GetRasterBand(band), values));
      return values;
    });
  }
  dataset_.reset();
  require_written(path_, CPLGetLastErrorType() < CE_Failure);
  write_qgis_style(path_, highest_);
}

template class GeoTiff<float>;
template class GeoTiff<std::uint32_t>;

Raster<float> read_overview(const std::filesystem::path& path, int cells, int band) {
  const GDALDatasetUniquePtr dataset(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER));
  require_written(path, dataset != nullptr);
  GDALRasterBand& full = *dataset->GetRasterBand(band);
  GDALRasterBand& layer =
      cells == 1 ? full : *full.GetOverview(std::countr_zero(static_cast<unsigned>(cells)) - 1);
  Raster<float> values(box_of(layer));
  require_written(path, transfer(GF_Read, layer, values));
  return values;
}

}  // namespace burnscape
