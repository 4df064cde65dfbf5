#include "io/results/cell_outline.hpp"

#include <utility>

namespace burnscape {
namespace {

/// The steps east, south, west and north. Each is a right turn from the one before.
constexpr std::array<Cell, 4> headings{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
/// From a cell's north-west corner, the cell that lies ahead and on the right under each heading.
constexpr std::array<Cell, 4> ahead_right{{{0, 0}, {-1, 0}, {-1, -1}, {0, -1}}};

Cell stepped(Cell cell, Cell step) { return {cell.column + step.column, cell.row + step.row}; }

/// A Patch is the state of one cell.
struct Patch {
  static constexpr std::int32_t unburned = 0;
  static constexpr std::int32_t unnumbered = -1;
  std::int32_t number : 31 = unburned;  ///< Cells that are joined by their sides share a number, from 1.
  bool north_is_traced : 1 = false;
};

void number_patch(Raster<Patch>& patches, Cell first, std::int32_t number) {
  patches[first].number = number;
  for (std::vector<Cell> waiting{first}; !waiting.empty();) {
    const Cell cell = waiting.back();
    waiting.pop_back();
    for (const Cell step : headings) {
      Patch& next = patches[stepped(cell, step)];
      if (next.number != Patch::unnumbered) continue;
      next.number = number;
      waiting.push_back(stepped(cell, step));
    }
  }
}

/// Traces the ring that begins along a cell's north side, with the patch on the right. Where the patch meets
/// itself at a corner the ring turns left, so it bounds one piece of unburned ground and never touches
/// itself.
std::unique_ptr<OGRLinearRing> trace_ring(Raster<Patch>& patches, Cell start, const Grid& grid) {
  const std::int32_t number = patches[start].number;
  std::vector<OGRRawPoint> points;
  Cell corner = start;
  int heading = 0;
  do {
    if (heading == 0) patches[corner].north_is_traced = true;
    corner = stepped(corner, headings[heading]);
    const int left = (heading + 3) % 4;
    const auto is_own = [&](int toward) {
      return patches[stepped(corner, ahead_right[toward])].number == number;
    };
    const int next = is_own(left) ? left : is_own(heading) ? heading : (heading + 1) % 4;
    if (std::exchange(heading, next) == next) continue;
    const Vec2 point = grid.point_at(corner.column, corner.row);
    points.emplace_back(point.x, point.y);
  } while (corner != start || heading != 0);
  points.push_back(points.front());
  // Simple Features wants outer rings anticlockwise.
  std::ranges::reverse(points);
  auto ring = std::make_unique<OGRLinearRing>();
  ring->setPoints(static_cast<int>(points.size()), points.data(), nullptr);
  return ring;
}

}  // namespace

std::unique_ptr<OGRMultiPolygon> cell_outline(std::span<const FootprintRecord> footprint, const Grid& grid) {
  Box extent;
  for (const FootprintRecord& part : footprint) extent = hull(extent, scar_tiling.cells_of(part.tile));
  Raster<Patch> patches(extent.grown(1));
  for (const FootprintRecord& part : footprint)
    for_each_scarred(part.tile, part.rows, [&](Cell cell) { patches[cell].number = Patch::unnumbered; });
  auto outline = std::make_unique<OGRMultiPolygon>();
  // In row-major order, a patch's outer ring is met before its holes.
  for_each_cell(extent, [&](Cell cell) {
    if (patches[cell].number == Patch::unnumbered) {
      outline->addGeometryDirectly(std::make_unique<OGRPolygon>().release());
      number_patch(patches, cell, outline->getNumGeometries());
    }
    const Patch here = patches[cell];
    if (here.number == Patch::unburned || here.north_is_traced ||
        patches[{cell.column, cell.row - 1}].number != Patch::unburned)
      return;
    outline->getGeometryRef(here.number - 1)->addRingDirectly(trace_ring(patches, cell, grid).release());
  });
  return outline;
}

}  // namespace burnscape
