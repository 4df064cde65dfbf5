#include "io/landscape/point_columns.hpp"

namespace burnscape {
namespace {

using Pair = PointColumns::Pair;

std::optional<Pair> both(ColumnIndex x, ColumnIndex y) {
  return x && y ? std::optional(Pair{*x, *y}) : std::nullopt;
}

std::optional<Pair> map_columns(const Header& header) {
  return both(header.find({"lon/xcoord", "x", "xstart", "x_start", "easting"}),
              header.find({"lat/ycoord", "y", "ystart", "y_start", "northing"}));
}

std::optional<Pair> degree_columns(const Header& header) {
  return both(header.find({"lon", "longitude", "long", "lng"}), header.find({"lat", "latitude"}));
}

bool could_be_degrees(const Table& table, Pair columns) {
  const double x = parse_number(table.text(columns.x), true).value_or(INFINITY);
  return x >= -180 && x <= 360 &&
         std::fabs(parse_number(table.text(columns.y), true).value_or(INFINITY)) <= 90;
}

}  // namespace

bool PointColumns::are_in(const Header& header) { return map_columns(header) || degree_columns(header); }

std::string PointColumns::text_in(const Table& table) {
  std::string text;
  for (const std::optional<Pair> pair : {map_columns(table.header()), degree_columns(table.header())})
    if (pair) text += fmt::format("{} {} ", table.text(pair->x), table.text(pair->y));
  return text;
}

PointColumns::PointColumns(const Header& header, InputFile file, const Grid& grid, Observer& observer)
    : file_(std::move(file)),
      grid_(grid),
      observer_(observer),
      on_map_(map_columns(header)),
      in_degrees_(degree_columns(header)),
      system_(header.find({"coord_sys(projcs,geogcs)"})),
      datum_(header.find({"datum(wgs84,nad83,nad27)", "datum"})),
      may_guess_degrees_(!grid.crs_wkt.empty() &&
                         crs_of({.crs_wkt = grid.stated_crs_wkt}).IsGeographic() == 0) {}

std::optional<Vec2> PointColumns::read_on_map(const Table& table, Pair columns) {
  const Vec2 point{table.number(columns.x), table.number(columns.y)};
  if (!from_stated_) from_stated_ = from_stated(grid_, point);
  return *from_stated_ ? transformed(*from_stated_, point) : point;
}

std::optional<Vec2> PointColumns::read_in_degrees(const Table& table, Pair columns) {
  static const std::map<std::string, const char*> datums{{"", "CRS84"},           {"wgs84", "CRS84"},
                                                         {"nad83", "NAD83"},      {"nad27", "NAD27"},
                                                         {"etrs89", "EPSG:4258"}, {"ed50", "EPSG:4230"}};
  std::string datum = datum_ ? lower_case(table.text(*datum_)) : "";
  std::erase_if(datum, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
  // "Datum" is also German and Dutch for a date.
  if (!datum.empty() && std::isdigit(static_cast<unsigned char>(datum.front())) != 0) datum.clear();
  if (!datums.contains(datum)) table.reject(datum_.value_or(0), "use WGS84, NAD83, NAD27, ETRS89 or ED50");
  Transformation& onto = from_degrees_[datum];
  if (!onto && !grid_.crs_wkt.empty()) {
    OGRSpatialReference degrees;
    degrees.SetWellKnownGeogCS(datums.at(datum));
    onto = transformation(east_first(degrees), crs_of(grid_));
  }
  if (!onto)
    throw FileError(
        file_,
        " is in degrees, but the landscape states no CRS; give x and y, or add a .prj to the landscape");
  return transformed(onto, {table.number(columns.x, -180, 360), table.number(columns.y, -90, 90)});
}

double PointColumns::distance_outside_m(std::optional<Vec2> place) const {
  if (!place) return INFINITY;
  const Vec2 at = grid_.place_of(*place);
  return grid_.cell_m * std::max({0.0, -at.x, -at.y, at.x - grid_.columns, at.y - grid_.rows});
}

std::optional<Vec2> PointColumns::read(const Table& table) {
  if (!on_map_) return read_in_degrees(table, in_degrees_.value_or(Pair{}));
  if (system_) {
    const bool is_geographic = lower_case(table.text(*system_)) == "geogcs";
    return is_geographic ? read_in_degrees(table, *on_map_) : read_on_map(table, *on_map_);
  }
  const std::optional<Vec2> place = read_on_map(table, *on_map_);
  if (!may_guess_degrees_) return place;
  // Web services write X and Y in degrees, or in their own projection with the degrees beside them.
  constexpr double far_m = 10e3;
  constexpr double near_m = 500e3;
  const double outside_m = distance_outside_m(place);
  for (const std::optional<Pair> columns : {on_map_, outside_m > far_m ? in_degrees_ : std::nullopt}) {
    if (!columns || !could_be_degrees(table, *columns)) continue;
    const std::optional<Vec2> other = read_in_degrees(table, *columns);
    if (distance_outside_m(other) > std::min(near_m, outside_m > far_m ? outside_m - far_m : 0)) continue;
    const std::vector<std::string>& names = table.header().names();
    observer_.warn(
        fmt::format("{} is not in the landscape's CRS, so its {} and {} are taken for longitude and latitude",
                    file_.path, names[columns->x], names[columns->y]));
    return other;
  }
  return place;
}

}  // namespace burnscape
