#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/portable.hpp"

namespace burnscape {

/// A horizontal vector: x is grid east and y grid north.
template <class Real>
struct Vector2 {
  Real x{};
  Real y{};

  friend BURNSCAPE_HD Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
  friend BURNSCAPE_HD Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
  friend BURNSCAPE_HD Vector2 operator*(Real factor, Vector2 a) { return {factor * a.x, factor * a.y}; }
  friend BURNSCAPE_HD Real dot(Vector2 a, Vector2 b) { return a.x * b.x + a.y * b.y; }
  friend BURNSCAPE_HD Real cross(Vector2 a, Vector2 b) { return a.x * b.y - a.y * b.x; }
  friend BURNSCAPE_HD Real length(Vector2 a) { return std::sqrt(dot(a, a)); }
  friend bool operator==(Vector2, Vector2) = default;
};
using Vec2 = Vector2<double>;
using Vec2f = Vector2<float>;

BURNSCAPE_HD Vec2 widen(Vec2f a) { return {a.x, a.y}; }
BURNSCAPE_HD Vec2f narrow(Vec2 a) { return {static_cast<float>(a.x), static_cast<float>(a.y)}; }

/// Returns the unit vector along `a`, or north for the zero vector.
BURNSCAPE_HD Vec2 unit(Vec2 a) {
  const double size = length(a);
  return size > 0 ? Vec2{a.x / size, a.y / size} : Vec2{0, 1};
}

/// Turns a vector from axes whose north lies along the grid vector `north` to the grid's axes.
template <class Real = double>
BURNSCAPE_HD Vector2<Real> turn_to_grid(Vector2<Real> a, Vector2<Real> north) {
  return {a.x * north.y + a.y * north.x, a.y * north.y - a.x * north.x};
}
BURNSCAPE_HD Vec2 turn_from_grid(Vec2 a, Vec2 north) { return turn_to_grid(a, {-north.x, north.y}); }

/// A cell's position, counted from the north-west corner of a grid. Rows run south.
struct Cell {
  int column = 0;
  int row = 0;

  friend bool operator==(Cell, Cell) = default;
};

/// The half-open range [begin, end).
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const { return end - begin; }
  [[nodiscard]] bool contains(std::int64_t index) const { return index >= begin && index < end; }
  friend bool operator==(Range, Range) = default;
};

/// The cells with west <= column < east and north <= row < south.
struct Box {
  int west = 0;
  int north = 0;
  int east = 0;
  int south = 0;

  static Box of(Cell cell) { return {cell.column, cell.row, cell.column + 1, cell.row + 1}; }

  [[nodiscard]] BURNSCAPE_HD int width() const { return east - west; }
  [[nodiscard]] BURNSCAPE_HD int height() const { return south - north; }
  [[nodiscard]] BURNSCAPE_HD bool empty() const { return east <= west || south <= north; }
  [[nodiscard]] BURNSCAPE_HD std::int64_t area() const {
    return empty() ? 0 : std::int64_t{width()} * height();
  }
  [[nodiscard]] BURNSCAPE_HD bool contains(Cell cell) const {
    return cell.column >= west && cell.column < east && cell.row >= north && cell.row < south;
  }
  /// Returns the cell's index in row-major storage of this box. `cell_at` is the inverse.
  [[nodiscard]] BURNSCAPE_HD std::int64_t index_of(Cell cell) const {
    return std::int64_t{cell.row - north} * width() + (cell.column - west);
  }
  [[nodiscard]] BURNSCAPE_HD Cell cell_at(std::int64_t index) const {
    return {west + static_cast<int>(index % width()), north + static_cast<int>(index / width())};
  }
  [[nodiscard]] BURNSCAPE_HD Box grown(int margin) const {
    return {west - margin, north - margin, east + margin, south + margin};
  }
  friend bool operator==(Box, Box) = default;
};

inline Box intersection(Box a, Box b) {
  return {std::max(a.west, b.west), std::max(a.north, b.north), std::min(a.east, b.east),
          std::min(a.south, b.south)};
}

inline Box hull(Box a, Box b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {std::min(a.west, b.west), std::min(a.north, b.north), std::max(a.east, b.east),
          std::max(a.south, b.south)};
}

/// Visits the cells of a box in row-major order.
template <class Visit>
void for_each_cell(Box box, Visit&& visit) {
  for (int row = box.north; row < box.south; ++row) {
    for (int column = box.west; column < box.east; ++column) visit(Cell{column, row});
  }
}

/// Divides by a positive divisor, rounding toward minus infinity.
BURNSCAPE_HD int floor_divide(int value, int divisor) {
  return (value >= 0 ? value : value - divisor + 1) / divisor;
}

/// Square tiles anchored at the grid's corner. A tile is addressed as a Cell of the coarser grid.
struct Tiling {
  int side = 1;

  [[nodiscard]] BURNSCAPE_HD Cell tile_of(Cell cell) const {
    return {floor_divide(cell.column, side), floor_divide(cell.row, side)};
  }
  [[nodiscard]] BURNSCAPE_HD Box cells_of(Box tiles) const {
    return {tiles.west * side, tiles.north * side, tiles.east * side, tiles.south * side};
  }
  [[nodiscard]] BURNSCAPE_HD Box cells_of(Cell tile) const {
    return cells_of(Box{tile.column, tile.row, tile.column + 1, tile.row + 1});
  }
  [[nodiscard]] BURNSCAPE_HD Box tiles_over(Box cells) const {
    if (cells.empty()) return {};
    const Cell first = tile_of({cells.west, cells.north});
    const Cell last = tile_of({cells.east - 1, cells.south - 1});
    return {first.column, first.row, last.column + 1, last.row + 1};
  }
};

}  // namespace burnscape
