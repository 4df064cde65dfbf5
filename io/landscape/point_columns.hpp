#pragma once

#include <map>

#include "base/observer.hpp"
#include "io/landscape/gdal_access.hpp"
#include "io/tables/table.hpp"

namespace burnscape {

/// PointColumns reads the place of each row of a table, from x and y, lon and lat, or WindNinja's columns.
class PointColumns {
 public:
  static constexpr const char* description = "the columns x and y, or lon and lat";
  static bool are_in(const Header& header);
  /// Returns all the coordinates of the table's current row as they are written, to compare places by.
  static std::string text_in(const Table& table);

  /// The header must be one for which `are_in` is true.
  PointColumns(const Header& header, InputFile file, const Grid& grid, Observer& observer);

  /// Returns the current row's place in the grid's CRS, or nothing if the projection cannot reach it.
  [[nodiscard]] std::optional<Vec2> read(const Table& table);

  struct Pair {
    std::size_t x = 0;
    std::size_t y = 0;
  };

 private:
  std::optional<Vec2> read_on_map(const Table& table, Pair columns);
  std::optional<Vec2> read_in_degrees(const Table& table, Pair columns);
  /// Returns how far a place is beyond the grid's edge: 0 on the grid, and infinity for no place.
  [[nodiscard]] double distance_outside_m(std::optional<Vec2> place) const;

  InputFile file_;
  const Grid& grid_;
  Observer& observer_;
  std::optional<Pair> on_map_;
  std::optional<Pair> in_degrees_;
  ColumnIndex system_;  ///< WindNinja's column that says whether a row is in degrees.
  ColumnIndex datum_;
  bool may_guess_degrees_;  ///< The landscape has a CRS, and its file is not itself in degrees.
  std::map<std::string, Transformation> from_degrees_;  ///< By datum.
  std::optional<Transformation> from_stated_;
};

}  // namespace burnscape
