#pragma once

#include <map>

#include "base/observer.hpp"
#include "io/landscape/gdal_access.hpp"
#include "io/tables/table.hpp"

namespace burnscape {

/// The columns of a table that place its rows on a grid's map: x and y, longitude and latitude, or
/// WindNinja's.
class PointColumns {
 public:
  static constexpr const char* description = "the columns x and y, or lon and lat";
  static bool are_in(const Header& header);
  /// Returns all the coordinates of the table's current row as they are written, to compare places by.
  static std::string text_in(const Table& table);

  /// For a header in which they are.
  PointColumns(const Header& header, InputFile file, const Grid& grid, Observer& observer);

  /// Gives nothing for a place that the grid's projection cannot reach.
  [[nodiscard]] std::optional<Vec2> read(const Table& table);

  struct Pair {
    std::size_t x = 0;
    std::size_t y = 0;
  };

 private:
  std::optional<Vec2> read_on_map(const Table& table, Pair columns);
  std::optional<Vec2> read_in_degrees(const Table& table, Pair columns);
  /// How far a place is beyond the grid's edge: 0 on the grid, and infinite for no place.
  [[nodiscard]] double distance_outside_m(std::optional<Vec2> place) const;

  InputFile file_;
  const Grid& grid_;
  Observer& observer_;
  std::optional<Pair> on_map_;
  std::optional<Pair> in_degrees_;
  std::optional<std::size_t> system_;  ///< WindNinja says row by row whether its one pair is in degrees.
  std::optional<std::size_t> datum_;
  bool may_guess_degrees_;  ///< The landscape has a CRS, and its file is not itself in degrees.
  std::map<std::string, Transformation> from_degrees_;  ///< By datum.
  std::optional<Transformation> from_stated_;
};

}  // namespace burnscape
