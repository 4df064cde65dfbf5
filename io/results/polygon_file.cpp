#include "io/results/polygon_file.hpp"

#include "io/results/geotiff.hpp"

namespace burnscape {

PolygonFile::PolygonFile(std::filesystem::path path, const Grid& grid,
                         const std::vector<std::pair<const char*, OGRFieldType>>& fields)
    : path_(std::move(path)) {
  prepare_gdal();
  dataset_.reset(
      GetGDALDriverManager()->GetDriverByName("GPKG")->Create(path_.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  require_written(path_, dataset_ != nullptr);
  OGRSpatialReference crs = crs_of(grid);
  if (crs.IsEmpty()) crs.SetLocalCS("Undefined Cartesian SRS");
  layer_ = dataset_->CreateLayer(path_.stem().c_str(), &crs, wkbMultiPolygon);
  require_written(path_, layer_ != nullptr);
  for (const auto& [name, type] : fields) {
    OGRFieldDefn field(name, type);
    require_written(path_, layer_->CreateField(&field) == OGRERR_NONE);
  }
  require_written(path_, dataset_->StartTransaction() == OGRERR_NONE);
}

void PolygonFile::add(std::unique_ptr<OGRGeometry> shape, const std::function<void(OGRFeature&)>& fill) {
  OGRFeature feature(layer_->GetLayerDefn());
  feature.SetGeometryDirectly(shape.release());
  fill(feature);
  require_written(path_, layer_->CreateFeature(&feature) == OGRERR_NONE);
}

void PolygonFile::close() {
  require_written(path_, dataset_->CommitTransaction() == OGRERR_NONE);
  CPLErrorReset();
  dataset_.reset();
  require_written(path_, CPLGetLastErrorType() < CE_Failure);
}

}  // namespace burnscape
