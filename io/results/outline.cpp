#include "io/results/outline.hpp"

namespace burnscape {
namespace {

/// A cell of the raster has this value once a ring has passed along its north side.
constexpr std::uint8_t north_side_traced = 2;

/// Follows the ring that passes the north side of `start`, with the inside on its right. That is clockwise
/// round burned ground, and anticlockwise round an island.
std::unique_ptr<OGRPolygon> trace_ring(Raster<std::uint8_t>& inside, Cell start, const Grid& grid) {
  constexpr Cell north{0, -1};
  const auto plus = [](Cell a, Cell b) { return Cell{a.column + b.column, a.row + b.row}; };
  std::vector<Vec2> corners;
  Cell cell = start;
  Cell outward = north;
  do {
    if (outward == north) inside[cell] = north_side_traced;
    const Vec2 point{cell.column + 0.5 + 0.5 * outward.column, cell.row + 0.5 + 0.5 * outward.row};
    if (corners.size() > 1 && cross(corners.back() - corners.rbegin()[1], point - corners.back()) == 0)
      corners.pop_back();
    corners.push_back(point);
    const Cell ahead{-outward.row, outward.column};
    if (const Cell diagonal = plus(plus(cell, ahead), outward); inside[diagonal] != 0) {
      cell = diagonal;
      outward = {-ahead.column, -ahead.row};
    } else if (inside[plus(cell, ahead)] != 0) {
      cell = plus(cell, ahead);
    } else {
      outward = ahead;
    }
  } while (cell != start || outward != north);
  corners.push_back(corners.front());

  OGRLinearRing ring;
  ring.setNumPoints(static_cast<int>(corners.size()));
  for (int index = 0; const Vec2 corner : corners) {
    const Vec2 on_map = grid.point_at(corner.x, corner.y);
    ring.setPoint(index++, on_map.x, on_map.y);
  }
  auto polygon = std::make_unique<OGRPolygon>();
  polygon->addRing(&ring);
  return polygon;
}

}  // namespace

std::unique_ptr<OGRGeometry> outline_of(Raster<std::uint8_t> inside, const Grid& grid) {
  std::vector<OGRGeometry*> rings;
  for_each_cell(inside.box().grown(-1), [&](Cell cell) {
    if (inside[cell] == 1 && inside[{cell.column, cell.row - 1}] == 0)
      rings.push_back(trace_ring(inside, cell, grid).release());
  });
  std::array<const char*, 2> options{"METHOD=ONLY_CCW", nullptr};
  return std::unique_ptr<OGRGeometry>(
      OGRGeometryFactory::forceToMultiPolygon(OGRGeometryFactory::organizePolygons(
          rings.data(), static_cast<int>(rings.size()), nullptr, options.data())));
}

}  // namespace burnscape
