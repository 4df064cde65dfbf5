#include "io/weather/weather_columns.hpp"

#include <regex>

namespace burnscape {
namespace {

using Names = std::vector<std::string_view>;

struct ColumnUnit {
  Names spellings;
  double factor = 1;
  double zero = 0;
};

/// QuantityNames lists a quantity's names, best first, and its units, as `squeezed_name` spells them. A
/// heading is a name, which a height and a unit may follow: WindSpeed(mph), "wind_speed_10m (km/h)".
struct QuantityNames {
  const char* example;
  Names names;
  std::vector<ColumnUnit> units;
};

const std::vector<ColumnUnit> temperature_units{
    {{"c", "degc", "celsius"}}, {{"f", "degf", "fahrenheit"}, 1 / 1.8, 32}, {{"k", "kelvin"}, 1, 273.15}};
const std::vector<ColumnUnit> rain_units{
    {{"mm", "millimeters", "mmh"}, 0.1}, {{"cm"}}, {{"in", "inch", "inches"}, 2.54}};

/// The quantities are in the order of `Quantity`.
const std::array<QuantityNames, 9> quantity_names{{
    {"wind_speed_kmh (or _mph, _ms)",
     {"windspeed", "windspd", "wspd", "ws", "sknt", "wind", "speed"},
     {{{"kmh", "kph", "kmhr", "kmph", "kmh1", "kilometershour"}, units::km_per_hour},
      {{"mps", "ms", "msec", "ms1", "meterssecond"}, 1},
      {{"mph", "mih", "mihr", "mileshour"}, units::mile_per_hour},
      {{"kn", "kt", "kts", "knot", "knots"}, 1852 / units::hour}}},
    {"wind_from_deg",
     {"windfrom", "winddirection", "winddir", "windazimuth", "wdir", "wd", "drct", "direction"},
     {{{"", "deg", "degree", "degrees"}}, {{"10sdeg", "10sofdeg", "tensofdegrees"}, 10}}},
    {"temperature_c (or _f)",
     {"temperature", "temp", "airtemperature", "airtemp", "tmp", "t"},
     temperature_units},
    {"humidity_pct", {"humidity", "rh", "relativehumidity", "relhum", "relh"}, {{{"", "pct", "percent"}}}},
    {"rain_mm (or _in)",
     {"precipitation", "precip", "precipamount", "hourlyprecip", "hrlypcp", "hrra", "prcp", "prec",
      "rainfall", "rain"},
     rain_units},
    {"cloud_cover_pct",
     {"cloudcover", "cloudcov", "clouds", "cloud"},
     {{{"", "pct", "percent"}}, {{"okta", "oktas"}, 12.5}}},
    {"rain_total_mm (or _in)", {"raintotal", "precipaccum", "accumprecip", "cumulativerain"}, rain_units},
    {"tmax_c (or _f)", {"tmax", "maxt", "tempmax", "maxtemp"}, temperature_units},
    {"tmin_c (or _f)", {"tmin", "mint", "tempmin", "mintemp"}, temperature_units},
}};

const std::array<WeatherProvider, 10> providers{{
    // Prometheus and Burn-P3, and tables that go with the Canadian fire weather codes.
    {"hourly", {"kmh", "", "c", "", "mm", ""}, 10, DayOrder::day_first},
    {"ffmc", {"kmh", "", "c", "", "mm", ""}, 10},
    {"hffmc", {"kmh", "", "c", "", "mm", ""}, 10},
    {"finefuelmoisturecode", {"kmh", "", "c", "", "mm", ""}, 10},
    // Environment Canada's hourly download, and its API.
    {"climateid", {"kmh", "10sdeg", "c", "", "mm", ""}, 10},
    {"climateidentifier", {"kmh", "10sdeg", "c", "", "mm", ""}, 10},
    // FW21, in whose files RAWS give the wind at 20 ft.
    {"snowflag", {"mph", "", "f", "", "in", ""}, units::standard_wind_height},
    // FireFamilyPlus's listings.
    {"mxrh", {"mph", "", "f", "", "in", ""}, units::standard_wind_height, DayOrder::month_first},
    // Synoptic and MesoWest, which give their units in a row under the header.
    {"*set1", {"", "", "", "", "", ""}, {}, DayOrder::month_first},
    // NASA's POWER.
    {"dy", {"ms", "", "c", "", "", ""}},
}};

struct Heading {
  std::optional<double> height_m;
  std::string unit;
  bool has_brackets = false;  ///< What follows the name is then surely a unit.
};

/// Returns the height and the unit that follow `name` in a heading, or nothing if it begins otherwise.
std::optional<Heading> parse_heading(const std::string& heading, std::string_view name) {
  // Synoptic numbers a station's sensors, as in wind_speed_set_1.
  static const std::regex rest(R"((?:set\d+d?)?(?:(\d+)(m|ft)(?!ph|s$))?(.*))");
  const std::string squeezed = squeezed_name(heading.substr(0, 100));
  if (!squeezed.starts_with(name)) return std::nullopt;
  std::smatch parts;
  std::regex_match(squeezed.begin() + std::ssize(name), squeezed.end(), parts, rest);
  Heading result{{}, parts[3]};
  if (parts[1].matched)
    result.height_m = parse_number(parts[1].str()).value_or(0) * (parts[2] == "m" ? 1 : units::foot);
  const std::size_t bracket = heading.find_first_of("([");
  result.has_brackets = bracket != std::string::npos && squeezed_name(heading.substr(bracket)) == result.unit;
  return result;
}

const ColumnUnit* find_unit(const QuantityNames& known, std::string_view spelling) {
  const auto found = std::ranges::find_if(
      known.units, [&](const ColumnUnit& unit) { return std::ranges::count(unit.spellings, spelling) > 0; });
  return found != known.units.end() ? &*found : nullptr;
}

/// Returns the quantity whose usual unit a provider uses for this one too.
Quantity with_same_unit(Quantity quantity) {
  if (quantity == Quantity::rain_total) return Quantity::rain;
  return quantity > Quantity::rain_total ? Quantity::temperature : quantity;
}

}  // namespace

WeatherProvider provider_of(const Header& header) {
  for (const WeatherProvider& provider : providers) {
    if (std::ranges::any_of(header.names(), [&](const std::string& name) {
          const std::string_view sign = provider.sign;
          return sign.starts_with('*') ? squeezed_name(name).ends_with(sign.substr(1))
                                       : squeezed_name(name) == sign;
        }))
      return provider;
  }
  return {};
}

std::optional<WeatherColumn> find_column(Quantity quantity, const Table& table,
                                         std::span<const std::string> unit_row,
                                         std::optional<double> height_m) {
  const QuantityNames& known = quantity_names[static_cast<std::size_t>(quantity)];
  const std::vector<std::string>& headings = table.header().names();
  const Quantity alike = with_same_unit(quantity);
  const char* usual_unit = provider_of(table.header()).units[static_cast<std::size_t>(alike)];
  ColumnIndex without_unit;
  for (const std::string_view name : known.names) {
    std::vector<WeatherColumn> found;
    for (std::size_t index = 0; index < headings.size(); ++index) {
      std::optional<Heading> heading = parse_heading(headings[index], name);
      if (!heading) continue;
      const bool is_this_quantity = name.size() > 1 && (heading->unit.empty() || heading->has_brackets);
      if (heading->unit.empty() && index < unit_row.size()) heading->unit = squeezed_name(unit_row[index]);
      if (const ColumnUnit* unit = find_unit(known, heading->unit.empty() ? usual_unit : heading->unit)) {
        found.push_back({index, unit->factor, unit->zero, heading->height_m, unit->spellings.front()});
      } else if (is_this_quantity && !without_unit) {
        without_unit = index;
      }
    }
    if (!found.empty())
      return std::ranges::min(found, {}, [&](const WeatherColumn& one) {
        return std::pair(one.height_m != height_m, one.height_m);
      });
  }
  // Many cases read only the wind, so an unclear column for anything else need not stop a run.
  if (alike == Quantity::rain || quantity == Quantity::cloud_cover) return std::nullopt;
  const bool is_wind = quantity == Quantity::wind_speed || quantity == Quantity::wind_from;
  if (without_unit && (is_wind || std::ranges::count(known.names, headings[*without_unit]) > 0))
    throw FileError(table.file(), " has the column {} with no unit that is known; name it {}",
                    headings[*without_unit], known.example);
  return std::nullopt;
}

std::vector<std::string> units_in_row(const Table& table) {
  std::vector<std::string> units;
  for (std::size_t column = 0; column < table.header().names().size(); ++column) {
    const std::string& text = units.emplace_back(table.text(column));
    if (parse_number(text, true) ||
        std::ranges::count_if(text, [](unsigned char letter) { return std::isdigit(letter) != 0; }) > 3)
      return {};
  }
  return units;
}

bool is_missing_mark(std::string_view text) {
  const double number = parse_number(text).value_or(0);
  return is_among(text, {"", "m", "mm", "na", "n/a", "nan", "null", "none", "missing", "-", "--", "---"}) ||
         number == -99 || number == -99.9 || number == -999 || number == -999.9 || number == -9999 ||
         number == 999 || number == 999.9 || number == 9999;
}

bool is_calm_mark(std::string_view text) { return is_among(text, {"calm", "clm"}); }

bool is_variable_mark(std::string_view text) { return is_among(text, {"vrb", "var", "variable"}); }

}  // namespace burnscape
