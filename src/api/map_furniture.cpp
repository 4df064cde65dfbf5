#include "api/map_furniture.hpp"

#include <set>

#include "io/landscape/vector_access.hpp"

namespace burnscape {
namespace {

/// A LineCollector gathers the points, lines and rings of shapes. It leaves out points that lie closer
/// together than a picture could show.
class LineCollector final : public OGRDefaultConstGeometryVisitor {
 public:
  LineCollector(Overlay& overlay, double min_step_m) : overlay_(overlay), min_step_m_(min_step_m) {}

  using OGRDefaultConstGeometryVisitor::visit;
  void visit(const OGRPoint* point) override { overlay_.lines.push_back({{point->getX(), point->getY()}}); }
  void visit(const OGRLinearRing* ring) override { visit(static_cast<const OGRLineString*>(ring)); }
  void visit(const OGRLineString* curve) override {
    std::vector<Vec2> line;
    for (int index = 0; index < curve->getNumPoints(); ++index) {
      const Vec2 point{curve->getX(index), curve->getY(index)};
      if (line.empty() || index + 1 == curve->getNumPoints() || length(point - line.back()) >= min_step_m_)
        line.push_back(point);
    }
    if (!line.empty()) overlay_.lines.push_back(std::move(line));
  }

 private:
  Overlay& overlay_;
  double min_step_m_;
};

void add_shapes(const InputFile& file, const std::string& where, const Grid& grid, Overlay& overlay) {
  Observer quiet;
  LineCollector collector(overlay, grid.cell_m * std::max(grid.columns, grid.rows) / (2 * full_picture_px));
  for (LayerOnGrid& layer : layers_on_grid(file, grid, quiet)) {
    if (!where.empty()) layer.keep_only(where);
    layer.restrict_to(grid);
    while (const OGRFeatureUniquePtr feature = layer.next()) {
      if (const OGRGeometry* shape = feature->GetGeometryRef())
        std::unique_ptr<OGRGeometry>(shape->getLinearGeometry())->accept(&collector);
    }
  }
}

}  // namespace

MapFurniture furniture_of(const Inputs& inputs) {
  const Case& settings = inputs.settings;
  const Grid& grid = inputs.grid();
  Overlay districts{"Areas", {45, 45, 50}};
  if (settings.output.districts) add_shapes(*settings.output.districts, "", grid, districts);
  Overlay treatments{"Treatments", {0, 135, 70}};
  for (const Treatment& treatment : settings.landscape.treatments)
    add_shapes(treatment.file, treatment.where, grid, treatments);
  Overlay assets{"Assets", {0, 80, 220}};
  std::set<std::pair<int, int>> dotted;
  for (const Cell place : inputs.fires.asset_places) {
    const Cell pixel = inputs.scan.hillshade.sampling().tile_of(place);
    if (dotted.emplace(pixel.row, pixel.column).second) assets.lines.push_back({grid.centre_of(place)});
  }
  MapFurniture furniture{{settings.output.us_units},
                         inputs.landscape->position().value_or(GlobePosition{}).north,
                         {std::move(districts), std::move(treatments), std::move(assets)}};
  std::erase_if(furniture.overlays, [](const Overlay& overlay) { return overlay.lines.empty(); });
  return furniture;
}

}  // namespace burnscape
