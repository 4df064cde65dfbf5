#include "io/wind/station_file.hpp"

#include "core/quantity.hpp"
#include "io/landscape/point_columns.hpp"

namespace burnscape {
namespace {

constexpr std::size_t most_stations = 500;
/// Farther from the landscape than this, a station's coordinates are in some other system.
constexpr double farthest_m = 500e3;

/// A quantity whose unit ends its column's name (speed_kmh) or, as in WindNinja, has a column of its own.
class QuantityColumn {
 public:
  QuantityColumn(const Header& header, std::initializer_list<std::string_view> names, Dimension dimension)
      : dimension_(dimension) {
    for (const std::string_view name : names) {
      for (std::size_t column = 0; column < header.names().size() && !values_; ++column) {
        const std::string_view heading = header.names()[column];
        if (!heading.starts_with(concat(name, "_"))) continue;
        const std::string_view suffix = heading.substr(name.size() + 1);
        if (suffix.starts_with("unit")) {
          values_ = header.find({name});
          units_ = column;
        } else if ((unit_ = parse_unit(suffix == "ms" ? "m/s" : suffix, dimension))) {
          values_ = column;
        }
      }
      has_bare_column_ = has_bare_column_ || header.find({name});
    }
  }

  [[nodiscard]] bool exists() const { return values_.has_value(); }
  [[nodiscard]] bool lacks_unit() const { return has_bare_column_ && !exists(); }

  /// In SI; nothing where there is no such column, or the row leaves it empty and may.
  [[nodiscard]] std::optional<double> read(const Table& table, double lowest, double highest,
                                           bool required = false) const {
    if (!values_ || (!required && table.text(*values_).empty())) return std::nullopt;
    const std::optional<double> unit = unit_ ? unit_ : parse_unit(table.text(units_), dimension_);
    if (!unit) table.reject(units_, "use one of " + usual_units(dimension_));
    return table.number(*values_, lowest / *unit, highest / *unit) * *unit;
  }

 private:
  Dimension dimension_;
  std::optional<std::size_t> values_;
  std::size_t units_ = 0;
  std::optional<double> unit_;
  bool has_bare_column_ = false;
};

bool is_windninja_header(const Header& header) {
  return header.find({"lat/ycoord"}) && header.find({"lon/xcoord"});
}

/// WindNinja's files say row by row whether a place is in degrees. Their datum is taken for WGS 84.
std::optional<Vec2> windninja_place(const Table& table, const InputFile& file, const Grid& landscape) {
  const bool in_degrees = lower_case(table.text(table.column("coord_sys(projcs,geogcs)"))) == "geogcs";
  const Transformation projection = in_degrees ? from_degrees(landscape, file) : nullptr;
  return read_point(table, table.column("lon/xcoord"), table.column("lat/ycoord"), projection.get());
}

}  // namespace

std::vector<Station> read_station_file(const InputFile& file, const Grid& landscape, double usual_height_m) {
  Table table(
      file, [](const Header& header) { return PointColumns::are_in(header) || is_windninja_header(header); },
      PointColumns::description);
  const Header& header = table.header();
  const PointColumns places(header, file, landscape);
  const QuantityColumn speed(header, {"wind_speed", "speed"}, Dimension::speed);
  const QuantityColumn height(header, {"height", "wind_height"}, Dimension::length);
  const QuantityColumn radius(header, {"radius", "radius_of_influence"}, Dimension::length);
  if (!speed.exists())
    refuse_file(file,
                " has no speed with a unit; name its column wind_speed_kmh, wind_speed_mph or wind_speed_ms");
  if (height.lacks_unit() || radius.lacks_unit())
    refuse_file(file, " has a height or radius with no unit; name its column as in height_m");
  const auto other_name =
      header.find({"wind_from", "from_deg", "direction_deg", "direction", "direction(degrees)"});
  const std::size_t direction = other_name ? *other_name : table.column("wind_from_deg");

  std::vector<Station> stations;
  while (table.next_row()) {
    if (stations.size() == most_stations)
      refuse_file(file, " has more than the limit of ", most_stations,
                  " stations; thin them, or use wind.grids");
    const std::optional<Vec2> place =
        is_windninja_header(header) ? windninja_place(table, file, landscape) : places.read(table);
    const Vec2 centre = landscape.point_at(landscape.columns / 2.0, landscape.rows / 2.0);
    if (!place || length(*place - centre) > farthest_m + length(centre - landscape.north_west)) {
      refuse_file(file, ":", table.line(), ": the station is over ", farthest_m / 1000,
                  " km from the landscape; check its coordinates");
    }
    const std::optional<double> from_deg = parse_direction(table.text(direction));
    if (!from_deg || *from_deg < 0 || *from_deg > 360)
      table.reject(direction, "use 0 to 360, or a compass point");
    Station& station = stations.emplace_back();
    station = {table.line(), *place, height.read(table, 0.1, 500).value_or(usual_height_m),
               wind_velocity_ms(speed.read(table, 0, 110, true).value_or(0), *from_deg)};
    if (const double radius_m = radius.read(table, -1e9, 1e9).value_or(-1); radius_m >= 0)
      station.radius_m = radius_m;
  }
  if (stations.empty()) refuse_file(file, " has no rows under its header; add one for each station");
  return stations;
}

}  // namespace burnscape
