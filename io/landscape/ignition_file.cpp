#include "io/landscape/ignition_file.hpp"

#include <gdal_alg.h>
#include <ogrsf_frmts.h>

#include <filesystem>

#include "io/landscape/point_columns.hpp"

namespace burnscape {
namespace {

/// The cell under a point, or one just beyond the grid.
Cell cell_under(const Grid& grid, Vec2 point) {
  const auto index = [&](double metres, int size) {
    return static_cast<int>(std::fmin(std::fmax(std::floor(metres / grid.cell_m), -1), size));
  };
  return {index(point.x - grid.north_west.x, grid.columns), index(grid.north_west.y - point.y, grid.rows)};
}

class FeatureBurner {
 public:
  explicit FeatureBurner(const Grid& grid) : grid_(grid) {}

  void light(Vec2 point) {
    const Cell cell = cell_under(grid_, point);
    if (grid_.box().contains(cell)) result_.lit.push_back({result_.features, cell});
  }

  void light(OGRGeometry& whole) {
    for (std::vector<OGRGeometry*> parts{&whole}; !parts.empty();) {
      OGRGeometry& part = *parts.back();
      parts.pop_back();
      const OGRwkbGeometryType type = wkbFlatten(part.getGeometryType());
      if (part.IsEmpty() != 0) continue;
      if (type == wkbPoint) {
        light(Vec2{part.toPoint()->getX(), part.toPoint()->getY()});
      } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
        for (OGRGeometry* member : *part.toGeometryCollection()) parts.push_back(member);
      } else {
        const std::unique_ptr<OGRGeometry> straight(part.getLinearGeometry());
        if (part.getDimension() < 2 || !rasterise(*straight, false)) rasterise(*straight, true);
      }
    }
  }

  void end_feature() { ++result_.features; }
  IgnitionFeatures take() { return std::move(result_); }

 private:
  /// False when it lit nothing.
  bool rasterise(OGRGeometry& shape, bool all_touched) {
    OGREnvelope extent;
    shape.getEnvelope(&extent);
    const Box cells = intersection(hull(Box::of(cell_under(grid_, {extent.MinX, extent.MaxY})),
                                        Box::of(cell_under(grid_, {extent.MaxX, extent.MinY}))),
                                   grid_.box());
    const std::size_t before = result_.lit.size();
    constexpr Tiling canvases{4096};
    for_each_cell(canvases.tiles_over(cells), [&](Cell tile) {
      rasterise_within(intersection(canvases.cells_of(tile), cells), shape, all_touched);
    });
    return result_.lit.size() > before;
  }

  void rasterise_within(Box box, OGRGeometry& shape, bool all_touched) {
    const GDALDatasetUniquePtr canvas(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
        "", box.width(), box.height(), 1, GDT_Byte, nullptr));
    std::array<double, 6> transform =
        geotransform_of({box.width(), box.height(), grid_.cell_m, grid_.point_at(box.west, box.north), ""});
    canvas->SetGeoTransform(transform.data());
    int band = 1;
    double ink = 1;
    OGRGeometryH handle = OGRGeometry::ToHandle(&shape);
    CPLStringList options;
    options.SetNameValue("ALL_TOUCHED", all_touched ? "TRUE" : "FALSE");
    Raster<std::uint8_t> inked(box);
    if (GDALRasterizeGeometries(canvas.get(), 1, &band, 1, &handle, nullptr, nullptr, &ink, options.List(),
                                nullptr, nullptr) != CE_None ||
        canvas->GetRasterBand(1)->RasterIO(GF_Read, 0, 0, box.width(), box.height(), inked.values().data(),
                                           box.width(), box.height(), GDT_Byte, 0, 0, nullptr) != CE_None) {
      give_up("ignition feature ", result_.features, " could not be rasterised (", gdal_error(), ")");
    }
    for_each_cell(box, [&](Cell cell) {
      if (inked[cell] != 0) result_.lit.push_back({result_.features, cell});
    });
  }

  const Grid& grid_;
  IgnitionFeatures result_;
};

void read_point_table(const InputFile& file, const Grid& grid, FeatureBurner& burner) {
  Table table(file, PointColumns::are_in, PointColumns::description);
  const PointColumns columns(table.header(), file, grid);
  for (; table.next_row(); burner.end_feature()) {
    if (const std::optional<Vec2> point = columns.read(table)) burner.light(*point);
  }
}

void read_vector_layer(OGRLayer& layer, const InputFile& file, const Grid& grid, FeatureBurner& burner) {
  const OGRSpatialReference* crs = layer.GetSpatialRef();
  Transformation to_grid;
  if (crs != nullptr && crs->IsLocal() == 0 && !grid.crs_wkt.empty()) {
    to_grid = transformation(*crs, crs_of(grid));
    if (!to_grid)
      refuse_file(file, " is in a CRS that cannot be turned into the landscape's; reproject it with ogr2ogr");
  }
  for (;; burner.end_feature()) {
    CPLErrorReset();
    const OGRFeatureUniquePtr feature(layer.GetNextFeature());
    if (CPLGetLastErrorType() >= CE_Failure)
      refuse_file(file, " is truncated or damaged (", gdal_error(), "); copy or export it again");
    if (!feature) return;
    OGRGeometry* shape = feature->GetGeometryRef();
    if (shape != nullptr && (!to_grid || shape->transform(to_grid.get()) == OGRERR_NONE))
      burner.light(*shape);
  }
}

}  // namespace

IgnitionFeatures read_ignition_file(const InputFile& file, const Grid& grid) {
  FeatureBurner burner(grid);
  const std::string extension = lower_case(std::filesystem::path(file.path).extension().string());
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt") {
    read_point_table(file, grid, burner);
  } else {
    const GDALDatasetUniquePtr dataset = open_dataset(file, GDAL_OF_VECTOR);
    for (OGRLayer* layer : dataset->GetLayers()) {
      if (layer->GetGeomType() != wkbNone) read_vector_layer(*layer, file, grid, burner);
    }
  }
  return burner.take();
}

}  // namespace burnscape
