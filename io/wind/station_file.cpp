#include "io/wind/station_file.hpp"

#include "core/quantity.hpp"
#include "io/landscape/point_columns.hpp"
#include "io/text/quantity_column.hpp"

namespace burnscape {
namespace {

constexpr std::size_t most_stations = 500;
/// Farther from the landscape than this, a station's coordinates are in some other system.
constexpr double farthest_m = 500e3;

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
  PointColumns places(header, file, landscape);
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
    Station& station = stations.emplace_back();
    station = {table.line(), *place, height.read(table, 0.1, 500).value_or(usual_height_m),
               wind_velocity_ms(speed.read(table, 0, 110, true).value_or(0), table.direction_deg(direction))};
    if (const double radius_m = radius.read(table, -1e9, 1e9).value_or(-1); radius_m >= 0)
      station.radius_m = radius_m;
  }
  if (stations.empty()) refuse_file(file, " has no rows under its header; add one for each station");
  return stations;
}

}  // namespace burnscape
