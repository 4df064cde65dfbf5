#include "io/results/isochrone_file.hpp"

#include <utility>

#include <fmt/format.h>
#include <gdal_alg.h>
#include <ogrsf_frmts.h>

#include "base/calendar.hpp"
#include "base/units.hpp"
#include "io/results/geotiff.hpp"

namespace burnscape {

IsochroneFile::IsochroneFile(std::filesystem::path path, Grid grid)
    : path_(std::move(path)), grid_(std::move(grid)) {
  prepare_gdal();
  dataset_.reset(
      GetGDALDriverManager()->GetDriverByName("GPKG")->Create(path_.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  require_written(path_, dataset_ != nullptr);
  OGRSpatialReference crs = crs_of(grid_);
  if (crs.IsEmpty()) crs.SetLocalCS("Undefined Cartesian SRS");
  layer_ = dataset_->CreateLayer("isochrones", &crs, wkbMultiPolygon);
  require_written(path_, layer_ != nullptr);
  for (const auto& [name, type] :
       {std::pair("fire", OFTInteger), {"minutes", OFTReal}, {"time", OFTString}, {"area_ha", OFTReal}}) {
    OGRFieldDefn field(name, type);
    require_written(path_, layer_->CreateField(&field) == OGRERR_NONE);
  }
  require_written(path_, dataset_->StartTransaction() == OGRERR_NONE);
}

std::unique_ptr<OGRGeometry> IsochroneFile::outline(Raster<float> burned) const {
  const GDALDatasetUniquePtr mask = in_memory(grid_.part(burned.box()), GDT_Float32, burned.values());
  const char* driver = GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 11, 0) ? "MEM" : "Memory";
  const GDALDatasetUniquePtr shapes(
      GetGDALDriverManager()->GetDriverByName(driver)->Create("", 0, 0, 0, GDT_Unknown, nullptr));
  OGRLayer& bands = *shapes->CreateLayer("bands", nullptr, wkbMultiPolygon);
  OGRFieldDefn lowest("lowest", OFTReal);
  bands.CreateField(&lowest);
  // From 3.11, GDAL makes polygons only between levels, so a second level lies above the burned value, 1.
  const CPLStringList options(CSLTokenizeString("POLYGONIZE=YES FIXED_LEVELS=0.5,2 ELEV_FIELD_MIN=0"));
  require_written(path_, GDALContourGenerateEx(mask->GetRasterBand(1), &bands, options.List(), nullptr,
                                               nullptr) == CE_None);
  for (const OGRFeatureUniquePtr& band : bands) {
    const OGRGeometry* shape = band->GetGeometryRef();
    if (band->GetFieldAsDouble(0) > 0.25 && shape != nullptr && shape->IsEmpty() == 0)
      return std::unique_ptr<OGRGeometry>(band->StealGeometry());
  }
  throw RunError(
      fmt::format("cannot write {} (GDAL drew no outline round the burned cells)", path_.string()));
}

void IsochroneFile::add(int fire, const Raster<float>& minutes, std::span<const double> times_s,
                        std::optional<double> start_s) {
  // Times go from last to first, so each search is confined to the extent that the one before it found.
  Box extent = minutes.box();
  for (std::size_t left = times_s.size(); left > 0; --left) {
    const double time_s = times_s[left - 1];
    const auto has_burned = [&, limit = static_cast<float>(time_s / units::minute)](Cell cell) {
      return minutes.box().contains(cell) && minutes[cell] != no_data_value && minutes[cell] <= limit;
    };
    std::int64_t cells = 0;
    for_each_cell(std::exchange(extent, {}), [&](Cell cell) {
      if (!has_burned(cell)) return;
      ++cells;
      extent = hull(extent, Box::of(cell));
    });
    if (cells == 0) return;
    OGRFeature feature(layer_->GetLayerDefn());
    const auto mask_at = [&](Cell cell) { return has_burned(cell) ? 1.0F : 0.0F; };
    feature.SetGeometryDirectly(outline(tabulate(extent.grown(1), mask_at)).release());
    feature.SetField("fire", fire);
    feature.SetField("minutes", time_s / units::minute);
    if (start_s) feature.SetField("time", format_timestamp(*start_s + time_s).c_str());
    feature.SetField("area_ha", static_cast<double>(cells) * grid_.cell_area_ha());
    require_written(path_, layer_->CreateFeature(&feature) == OGRERR_NONE);
  }
}

void IsochroneFile::close() {
  require_written(path_, dataset_->CommitTransaction() == OGRERR_NONE);
  CPLErrorReset();
  dataset_.reset();
  require_written(path_, CPLGetLastErrorType() < CE_Failure);
}

}  // namespace burnscape
