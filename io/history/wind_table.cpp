#include "io/history/wind_table.hpp"

#include <numeric>

#include "io/weather/observations.hpp"
#include "io/weather/weather_columns.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_wind_rows = 100'000;

WindFile read_fspro_winds(const InputFile& file, const std::string& text) {
  // Each key's numbers run on over the lines below it.
  std::map<std::string, std::vector<double>> numbers;
  std::string key;
  for (LineReader line(file, text); line.next();) {
    for (const std::string& word : line.values()) {
      const std::optional<double> number = parse_number(word, true);
      number ? numbers[key].push_back(*number) : void(key = squeezed_name(word));
    }
  }
  const auto after_count = [&](const char* name) {
    const std::vector<double>& list = numbers[name];
    return std::vector(list.begin() + (list.empty() ? 0 : 1), list.end());
  };
  const WindRose rose{after_count("numwindspeeds"), after_count("numwinddirs"), numbers["windcellvalues"],
                      numbers["calmvalue"].empty() ? 0 : numbers["calmvalue"].front()};
  if (rose.shares.size() != rose.speeds_mph.size() * rose.from_deg.size())
    throw FileError(file, " has {} WindCellValues for {} and {}; give one for each pair", rose.shares.size(),
                    counted(std::ssize(rose.speeds_mph), "speed"),
                    counted(std::ssize(rose.from_deg), "direction"));
  WindFile result{{}, units::standard_wind_height};
  rose.add_to(result.winds, 0);
  return result;
}

int read_month(const Table& table, std::size_t column) {
  const std::string_view text = table.text(column);
  if (text.empty() || is_among(text, {"all"})) return 0;
  const double month = parse_number(text).value_or(month_named(lower_case(text)));
  if (month < 1 || month > 12 || month != std::floor(month))
    table.reject(column, "use 1 to 12, or a month's name");
  return static_cast<int>(month);
}

WindFile read_wind_csv(const InputFile& file, std::string text) {
  Table table(
      file, std::move(text),
      [](const Header& header) { return header.find({"weight"}) && header.names().size() > 1; },
      "the columns weight, wind_speed_kmh (or _mph, _ms) and wind_from_deg");
  const std::optional<WeatherColumn> speed = find_column(Quantity::wind_speed, table, {});
  const std::optional<WeatherColumn> from = find_column(Quantity::wind_from, table, {});
  if (!speed || !from)
    throw FileError(file, " needs the columns wind_speed_kmh (or _mph, _ms) and wind_from_deg");
  const std::size_t weight = table.column("weight");
  const ColumnIndex month = table.header().find({"month"});
  const std::vector<std::string> unused =
      table.header().unused_names({weight, speed->index, from->index, month});
  if (!unused.empty())
    throw FileError(file,
                    " has the column {}, which cannot act; the columns are weight, month, and the wind's "
                    "speed and direction",
                    unused.front());
  WindFile result{{}, speed->height_m};
  while (table.next_row()) {
    if (result.winds.size() == max_wind_rows)
      throw FileError(file, " has more than the limit of {}", counted(max_wind_rows, "row"));
    table.refuse_totals();
    const double speed_ms = speed->factor * table.number(speed->index, 0, fastest_wind_ms / speed->factor);
    result.winds.push_back(
        {month ? read_month(table, *month) : 0, table.number(weight, 0, 1e15), speed_ms,
         speed_ms > 0 ? std::fmod(from->factor * table.direction_deg(from->index), 360) : 0});
  }
  return result;
}

}  // namespace

void WindBins::add(int month, double speed_ms, double from_deg) {
  const int step = static_cast<int>(std::ceil(speed_ms / (5 * units::mile_per_hour) - 1e-9));
  Bin& bin = bins_[{step, step > 0 ? static_cast<int>(std::lround(from_deg / 45) % 8) : 0}];
  ++bin.counts[month - 1];
  ++bin.count;
  bin.speeds_ms += speed_ms;
}

std::vector<WindShare> WindBins::table() const {
  std::vector<WindShare> winds;
  for (const auto& [key, bin] : bins_) {
    for (int month = 1; month <= 12; ++month) {
      if (bin.counts[month - 1] > 0)
        winds.push_back({month, bin.counts[month - 1], bin.speeds_ms / bin.count, 45.0 * key.second});
    }
  }
  return winds;
}

void WindRose::add_to(std::vector<WindShare>& table, int month) const {
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  if (total <= 0) return;
  table.push_back({month, calm_pct});
  for (std::size_t cell = 0; cell < shares.size(); ++cell)
    table.push_back({month, (100 - calm_pct) * shares[cell] / total,
                     speeds_mph[cell / from_deg.size()] * units::mile_per_hour,
                     std::fmod(from_deg[cell % from_deg.size()], 360)});
}

WindFile read_wind_table(const InputFile& file) {
  std::string text = read_text(file, std::size_t{16} << 20);
  WindFile result = lower_case(text).find("windcellvalues") != std::string::npos
                        ? read_fspro_winds(file, text)
                        : read_wind_csv(file, std::move(text));
  if (std::ranges::none_of(result.winds, [](const WindShare& wind) { return wind.weight > 0; }))
    throw FileError(file, " has no wind with a weight above 0");
  return result;
}

}  // namespace burnscape
