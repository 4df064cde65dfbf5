#include "io/landscape/point_columns.hpp"
#include <utility>

namespace burnscape {
namespace {

using Pair = std::optional<std::pair<std::size_t, std::size_t>>;

Pair both(std::optional<std::size_t> x, std::optional<std::size_t> y) {
  return x && y ? Pair({*x, *y}) : std::nullopt;
}

Pair map_columns(const Header& header) {
  return both(header.find({"x", "xstart", "x_start", "easting"}),
              header.find({"y", "ystart", "y_start", "northing"}));
}

Pair degree_columns(const Header& header) {
  return both(header.find({"lon", "longitude", "long", "lng"}), header.find({"lat", "latitude"}));
}

}  // namespace

bool PointColumns::are_in(const Header& header) { return map_columns(header) || degree_columns(header); }

PointColumns::PointColumns(const Header& header, const InputFile& file, const Grid& grid) : grid_(grid) {
  if (const Pair on_map = map_columns(header)) {
    std::tie(x_, y_) = *on_map;
  } else if (const Pair in_degrees = degree_columns(header)) {
    std::tie(x_, y_) = *in_degrees;
    from_degrees_ = from_degrees(grid, file);
  }
}

std::optional<Vec2> PointColumns::read(const Table& table) {
  std::optional<Vec2> point = read_point(table, x_, y_, from_degrees_.get());
  if (from_degrees_ || !point) return point;
  if (!std::exchange(has_read_, true)) from_stated_ = from_stated(grid_, *point);
  return !from_stated_ || from_stated_->Transform(1, &point->x, &point->y) != 0 ? point : std::nullopt;
}

std::optional<Vec2> read_point(const Table& table, std::size_t x, std::size_t y,
                               OGRCoordinateTransformation* from_degrees) {
  if (from_degrees == nullptr) return Vec2{table.number(x), table.number(y)};
  Vec2 point{table.number(x, -180, 360), table.number(y, -90, 90)};
  return from_degrees->Transform(1, &point.x, &point.y) != 0 ? std::optional(point) : std::nullopt;
}

}  // namespace burnscape
