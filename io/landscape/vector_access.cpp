#include "io/landscape/vector_access.hpp"

#include <gdal_alg.h>

#include <fmt/ranges.h>

namespace burnscape {

LayerOnGrid::LayerOnGrid(std::shared_ptr<GDALDataset> dataset, OGRLayer& layer, InputFile file,
                         const Grid& grid)
    : dataset_(std::move(dataset)), layer_(&layer), file_(std::move(file)) {
  const OGRSpatialReference* crs = layer.GetSpatialRef();
  if (crs == nullptr || crs->IsLocal() != 0 || grid.crs_wkt.empty() ||
      std::string_view(crs->GetName()).starts_with("Undefined")) {
    OGREnvelope extent;
    if (layer.GetExtent(&extent) == OGRERR_NONE) to_grid_ = from_stated(grid, {extent.MinX, extent.MinY});
    if (to_grid_) from_grid_.reset(to_grid_->GetInverse());
    return;
  }
  if (OGREnvelope extent; crs->IsGeographic() != 0 && layer.GetExtent(&extent) == OGRERR_NONE)
    passes_180_ = extent.MinX < -180 || extent.MaxX > 180;
  to_grid_ = transformation(*crs, crs_of(grid));
  from_grid_ = transformation(crs_of(grid), *crs);
  if (!to_grid_ || !from_grid_)
    throw FileError(file_,
                    " is in a CRS that cannot be turned into the landscape's; reproject it with ogr2ogr");
}

void LayerOnGrid::restrict_to(const Grid& part) {
  // Reprojection bends a long segment, yet it is drawn straight, so it needs a wide margin.
  const double margin = from_grid_ ? storage_tiling.side : 1;
  Vec2 low = part.point_at(-margin, part.rows + margin);
  Vec2 high = part.point_at(part.columns + margin, -margin);
  constexpr int points_on_side = 21;
  if (!from_grid_ || from_grid_->TransformBounds(low.x, low.y, high.x, high.y, &low.x, &low.y, &high.x,
                                                 &high.y, points_on_side) != 0) {
    // An area that crosses 180 degrees has no single range of longitudes.
    if (passes_180_ || low.x > high.x) std::tie(low.x, high.x) = std::pair(-360, 360);
    layer_->SetSpatialFilterRect(low.x, low.y, high.x, high.y);
  } else {
    layer_->SetSpatialFilter(nullptr);
  }
  layer_->ResetReading();
}

// The driver's own filter would hand the text to a database, whose dialect and functions differ by format.
void LayerOnGrid::keep_only(const std::string& where) {
  filter_ = std::make_shared<OGRFeatureQuery>();
  CPLErrorReset();
  if (filter_->Compile(layer_, where.c_str()) == OGRERR_NONE) return;
  std::vector<std::string> fields;
  const OGRFeatureDefn& definition = *layer_->GetLayerDefn();
  fields.reserve(definition.GetFieldCount());
  for (int field = 0; field < definition.GetFieldCount(); ++field)
    fields.emplace_back(definition.GetFieldDefn(field)->GetNameRef());
  throw FileError(file_, " cannot be filtered by {} ({}); put text in single quotes, and use its fields: {}",
                  where, gdal_error(), fmt::join(fields, ", "));
}

OGRFeatureUniquePtr LayerOnGrid::next() {
  CPLErrorReset();
  OGRFeatureUniquePtr feature(layer_->GetNextFeature());
  while (feature && filter_ && filter_->Evaluate(feature.get()) == 0) feature.reset(layer_->GetNextFeature());
  if (CPLGetLastErrorType() >= CE_Failure)
    throw FileError(file_, " is truncated or damaged ({}); copy or export it again", gdal_error());
  OGRGeometry* shape = feature ? feature->GetGeometryRef() : nullptr;
  if (shape != nullptr && to_grid_ && shape->transform(to_grid_.get()) != OGRERR_NONE)
    feature->SetGeometry(nullptr);
  return feature;
}

std::vector<LayerOnGrid> layers_on_grid(const InputFile& file, const Grid& grid, Observer& observer) {
  std::vector<LayerOnGrid> layers;
  std::vector<std::string> names;
  for (const DatasetPart& part : open_parts(file, GDAL_OF_VECTOR)) {
    for (OGRLayer* layer : part.dataset->GetLayers()) {
      // KML has a layer for each folder, even for one that holds only folders.
      if (layer->GetGeomType() == wkbNone ||
          (part.dataset->GetLayerCount() > 1 && layer->GetFeatureCount() == 0))
        continue;
      names.emplace_back(layer->GetName());
      if (file.layer.empty() || lower_case(names.back()) == lower_case(file.layer))
        layers.emplace_back(part.dataset, *layer, file, grid);
    }
  }
  if (!file.layer.empty() && layers.empty())
    throw FileError(file, " has no layer {} with shapes; use one of {}", file.layer, fmt::join(names, ", "));
  if (file.layer.empty() && layers.size() > 1)
    observer.warn(
        fmt::format("{} has {} layers, and all are used: {}; to choose one, add `layer: NAME` beside `file`",
                    file.path, layers.size(), fmt::join(names, ", ")));
  return layers;
}

bool is_point_table(const InputFile& file) { return is_among(extension_of(file), {".csv", ".tsv", ".txt"}); }

bool holds_features(const InputFile& file) {
  require_file(file);
  try {
    return std::ranges::any_of(open_parts(file, GDAL_OF_VECTOR),
                               [](const DatasetPart& part) { return part.dataset->GetLayerCount() > 0; });
  } catch (const FileError&) {
    return false;
  }
}

std::string name_of(const OGRFeature& feature) {
  const int name = feature.GetFieldIndex(feature.GetFieldIndex("name") >= 0 ? "name" : "id");
  return name >= 0 ? feature.GetFieldAsString(name) : "";
}

Cell cell_under(const Grid& grid, Vec2 point) {
  const auto index = [&](double metres, int size) {
    return static_cast<int>(std::fmin(std::fmax(std::floor(metres / grid.cell_m), -1), size));
  };
  return {index(point.x - grid.north_west.x, grid.columns), index(grid.north_west.y - point.y, grid.rows)};
}

Box cells_around(const OGRGeometry& shape, const Grid& grid) {
  OGREnvelope extent;
  shape.getEnvelope(&extent);
  return hull(Box::of(cell_under(grid, {extent.MinX, extent.MaxY})),
              Box::of(cell_under(grid, {extent.MaxX, extent.MinY})));
}

Raster<std::uint8_t> rasterise(std::span<OGRGeometry* const> shapes, const Grid& grid, Box box,
                               Coverage coverage) {
  Raster<std::uint8_t> touched(box);
  if (shapes.empty()) return touched;
  const GDALDatasetUniquePtr canvas(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
      "", box.width(), box.height(), 1, GDT_Byte, nullptr));
  canvas->SetGeoTransform(geotransform_of(grid.part(box)).data());
  int band = 1;
  std::vector<double> burn_values(shapes.size(), 1);
  std::vector<OGRGeometryH> handles(shapes.size());
  std::ranges::transform(shapes, handles.begin(), OGRGeometry::ToHandle);
  CPLStringList options;
  if (coverage == Coverage::touched) options.SetNameValue("ALL_TOUCHED", "TRUE");
  if (GDALRasterizeGeometries(canvas.get(), 1, &band, static_cast<int>(handles.size()), handles.data(),
                              nullptr, nullptr, burn_values.data(), options.List(), nullptr,
                              nullptr) != CE_None ||
      canvas->GetRasterBand(1)->RasterIO(GF_Read, 0, 0, box.width(), box.height(), touched.values().data(),
                                         box.width(), box.height(), GDT_Byte, 0, 0, nullptr) != CE_None)
    throw RunError(fmt::format("a feature could not be rasterised ({})", gdal_error()));
  return touched;
}

}  // namespace burnscape
