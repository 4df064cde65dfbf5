#include "io/landscape/ignition_file.hpp"

#include <filesystem>

#include "io/landscape/point_columns.hpp"
#include "io/landscape/vector_access.hpp"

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
  FeatureBurner(const Grid& grid, bool with_names) : grid_(grid), with_names_(with_names) {}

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
        light_shape(*straight);
      }
    }
  }

  void end_feature(std::string_view name) {
    ++result_.features;
    if (with_names_) result_.names.emplace_back(name);
  }
  IgnitionFeatures take() { return std::move(result_); }

 private:
  void light_shape(OGRGeometry& shape) {
    OGREnvelope extent;
    shape.getEnvelope(&extent);
    const Box cells = intersection(hull(Box::of(cell_under(grid_, {extent.MinX, extent.MaxY})),
                                        Box::of(cell_under(grid_, {extent.MaxX, extent.MinY}))),
                                   grid_.box());

    constexpr Tiling canvases{4096};
    for_each_cell(canvases.tiles_over(cells), [&](Cell tile) {
      const Raster<std::uint8_t> inked =
          rasterise(std::array{&shape}, grid_, intersection(canvases.cells_of(tile), cells));
      for_each_cell(inked.box(), [&](Cell cell) {
        if (inked[cell] != 0) result_.lit.push_back({result_.features, cell});
      });
    });
  }

  const Grid& grid_;
  bool with_names_;
  IgnitionFeatures result_;
};

void read_point_table(const InputFile& file, const Grid& grid, FeatureBurner& burner) {
  Table table(file, PointColumns::are_in, PointColumns::description);
  const PointColumns columns(table.header(), file, grid);
  const std::optional<std::size_t> name = table.header().find({"name", "id"});
  for (; table.next_row(); burner.end_feature(name ? table.text(*name) : "")) {
    if (const std::optional<Vec2> point = columns.read(table)) burner.light(*point);
  }
}

void read_vector_layer(LayerOnGrid& layer, FeatureBurner& burner) {
  while (const OGRFeatureUniquePtr feature = layer.next()) {
    if (OGRGeometry* shape = feature->GetGeometryRef()) burner.light(*shape);
    const int name = feature->GetFieldIndex(feature->GetFieldIndex("name") >= 0 ? "name" : "id");
    burner.end_feature(name >= 0 ? feature->GetFieldAsString(name) : "");
  }
}

}  // namespace

IgnitionFeatures read_ignition_file(const InputFile& file, const Grid& grid, bool with_names) {
  FeatureBurner burner(grid, with_names);
  const std::string extension = lower_case(std::filesystem::path(file.path).extension().string());
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt") {
    read_point_table(file, grid, burner);
  } else {
    const GDALDatasetUniquePtr dataset = open_dataset(file, GDAL_OF_VECTOR);
    for (LayerOnGrid& layer : layers_on_grid(*dataset, file, grid)) read_vector_layer(layer, burner);
  }
  return burner.take();
}

}  // namespace burnscape
