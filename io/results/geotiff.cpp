#include "io/results/geotiff.hpp"

#include <bit>

#include <fmt/format.h>

#include "io/results/overviews.hpp"
#include "io/tables/text_output.hpp"
#include "model/map_classes.hpp"

namespace burnscape {
namespace {

template <class Value>
constexpr GDALDataType gdal_type = std::is_same_v<Value, float> ? GDT_Float32 : GDT_UInt32;

template <class Value>
constexpr const char* predictor_of = std::is_integral_v<Value> ? "2" : "1";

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

}  // namespace

void write_qgis_style(const std::filesystem::path& raster, const ValueRange& range) {
  const std::vector<ValueClass> classes = classes_of(ValueRange::from_text(range.text()));
  std::ofstream file(style_path_of(raster));
  file << fmt::format(R"(<!DOCTYPE qgis>
<qgis version="3.22" styleCategories="Symbology"><pipe>
<rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.85" classificationMin="{:.7g}" classificationMax="{:.7g}">
<rasterTransparency><singleValuePixelList><pixelListEntry min="0" max="0" percentTransparent="100"/></singleValuePixelList></rasterTransparency>
<rastershader><colorrampshader colorRampType="DISCRETE">
)",
                      classes.front().from, classes.back().to);
  // A float may lie a little above the round limit that it stands for.
  for (const ValueClass& one : classes)
    file << fmt::format(R"(<item value="{:.9g}" label="{:.7g} to {:.7g}" color="#{:06x}" alpha="255"/>{})",
                        one.to + 1e-6 * std::fabs(one.to), one.from, one.to, one.colour.packed(), '\n');
  file << "</colorrampshader></rastershader></rasterrenderer></pipe></qgis>\n";
  finish_writing(file, style_path_of(raster));
}

void store_ranges(const std::filesystem::path& raster, std::span<const ValueRange> ranges) {
  CPLErrorReset();
  GDALDatasetUniquePtr dataset(GDALDataset::Open(raster.c_str(), GDAL_OF_RASTER | GDAL_OF_UPDATE));
  require_written(raster, dataset != nullptr);
  for (int band = 1; const ValueRange& range : ranges)
    dataset->GetRasterBand(band++)->SetMetadataItem(ValueRange::item, range.text().c_str());
  dataset.reset();
  require_written(raster, CPLGetLastErrorType() < CE_Failure);
  write_qgis_style(raster, ranges.front());
}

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
      ranges_(choices.bands),
      written_(choices.bands, std::vector<bool>(tiles_.area())) {
  prepare_gdal();
  CPLStringList options(CSLTokenizeString("TILED=YES COMPRESS=DEFLATE ZLEVEL=1 BIGTIFF=YES INTERLEAVE=BAND"));
  options.SetNameValue("PREDICTOR", predictor_of<Value>);
  options.SetNameValue("SPARSE_OK", choices.sparse ? "YES" : "NO");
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
  ranges_[band - 1].add(values.values(), no_data<Value>);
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
  const int levels = overview_count(box_of(*dataset_->GetRasterBand(1)));
  for (int level = 1; level <= levels; ++level) factors.push_back(1 << level);
  // SharedGeoTiffs packs an overview's tiles as it does the raster's, whatever the user has set for GDAL.
  const CPLConfigOptionSetter side("GDAL_TIFF_OVR_BLOCKSIZE", std::to_string(storage_tiling.side).c_str(),
                                   false);
  const CPLConfigOptionSetter compression("COMPRESS_OVERVIEW", "DEFLATE", false);
  const CPLConfigOptionSetter predictor("PREDICTOR_OVERVIEW", predictor_of<Value>, false);
  const CPLConfigOptionSetter interleave("INTERLEAVE_OVERVIEW", "BAND", false);
  // With resampling "NONE", GDAL only makes room for the overviews.
  if (dataset_->GetRasterBand(1)->GetOverviewCount() < levels)
    require_written(path_, GDALBuildOverviews(dataset_.get(), "NONE", levels, factors.data(), 0, nullptr,
                                              nullptr, nullptr) == CE_None);
  build_overview(band, levels, {}, full_tile);
}

template <class Value>
void GeoTiff<Value>::close() {
  CPLErrorReset();
  for (int band = 1; band <= options_.bands; ++band) {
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
  if (!options_.is_layout) store_ranges(path_, ranges_);
}

template class GeoTiff<float>;
template class GeoTiff<std::uint32_t>;

Overview read_overview(const std::filesystem::path& path, int cells, int band) {
  const GDALDatasetUniquePtr dataset(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER));
  require_written(path, dataset != nullptr);
  GDALRasterBand& full = *dataset->GetRasterBand(band);
  GDALRasterBand& layer =
      cells == 1 ? full : *full.GetOverview(std::countr_zero(static_cast<unsigned>(cells)) - 1);
  Raster<float> values(box_of(layer));
  require_written(path, transfer(GF_Read, layer, values));
  const char* range = full.GetMetadataItem(ValueRange::item);
  require_written(path, range != nullptr);
  return {std::move(values), ValueRange::from_text(range)};
}

}  // namespace burnscape
