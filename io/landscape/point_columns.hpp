#pragma once

#include "io/landscape/gdal_access.hpp"
#include "io/text/table.hpp"

namespace burnscape {

/// The two columns of a table that place its rows on a grid's map.
class PointColumns {
 public:
  static constexpr const char* description = "the columns x and y, or lon and lat";
  static bool are_in(const Header& header);

  /// For a header in which they are.
  PointColumns(const Header& header, const InputFile& file, const Grid& grid);

  /// Nothing for a place that the grid's projection cannot reach.
  [[nodiscard]] std::optional<Vec2> read(const Table& table);

 private:
  std::size_t x_ = 0;
  std::size_t y_ = 0;
  const Grid& grid_;
  Transformation from_degrees_;
  Transformation from_stated_;
  bool has_read_ = false;
};

/// A row's point from two columns, in degrees if there is a transformation from those.
std::optional<Vec2> read_point(const Table& table, std::size_t x, std::size_t y,
                               OGRCoordinateTransformation* from_degrees);

}  // namespace burnscape
