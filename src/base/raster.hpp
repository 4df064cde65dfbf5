#pragma once

#include <algorithm>
#include <cassert>
#include <span>
#include <vector>

#include "base/math.hpp"

namespace burnscape {

/// A non-owning view of row-major values over a box, indexed by the cell's position in the whole grid.
template <class Value>
struct View {
  Value* values = nullptr;
  Box box;

  BURNSCAPE_HD Value& operator[](Cell cell) const {
    assert(box.contains(cell));
    return values[box.index_of(cell)];
  }
};

/// Row-major values over a box, owned in host memory and indexed as a View is.
template <class Value>
class Raster {
 public:
  Raster() = default;
  explicit Raster(Box box, const Value& fill = {}) : box_(box), values_(box.area(), fill) {}

  [[nodiscard]] Box box() const { return box_; }
  Value& operator[](Cell cell) { return View<Value>{values_.data(), box_}[cell]; }
  const Value& operator[](Cell cell) const { return view()[cell]; }
  [[nodiscard]] View<const Value> view() const { return {values_.data(), box_}; }
  [[nodiscard]] std::span<Value> values() { return values_; }
  [[nodiscard]] std::span<const Value> values() const { return values_; }

  /// Copies the cells that the two rasters share.
  void paste(const Raster& source) {
    const Box shared = intersection(box_, source.box_);
    if (shared.empty()) return;
    for (int row = shared.north; row < shared.south; ++row) {
      std::copy_n(&source[{shared.west, row}], shared.width(), &(*this)[{shared.west, row}]);
    }
  }

  friend bool operator==(const Raster&, const Raster&) = default;

 private:
  Box box_;
  std::vector<Value> values_;
};

/// Returns the raster of `value_at(cell)` over a box.
template <class ValueAt>
auto tabulate(Box box, ValueAt&& value_at) {
  Raster<decltype(value_at(Cell{}))> result(box);
  for_each_cell(box, [&](Cell cell) { result[cell] = value_at(cell); });
  return result;
}

/// Interpolates bilinearly between the values of a view, which stand at whole (column, row) positions. Beyond
/// the view's edge it returns the value at the edge.
BURNSCAPE_HD Vec2 interpolate(View<const Vec2f> field, double column, double row) {
  const Box box = field.box;
  const double x = math::clamp<double>(column, box.west, box.east - 1);
  const double y = math::clamp<double>(row, box.north, box.south - 1);
  const int west = box.west + static_cast<int>(x - box.west);
  const int north = box.north + static_cast<int>(y - box.north);
  const int east = west + 1 < box.east ? west + 1 : west;
  const int south = north + 1 < box.south ? north + 1 : north;
  const auto along = [&](int at_row) {
    const Vec2 first = widen(field[{west, at_row}]);
    return first + (x - west) * (widen(field[{east, at_row}]) - first);
  };
  const Vec2 upper = along(north);
  return upper + (y - north) * (along(south) - upper);
}

}  // namespace burnscape
