#include "io/weather/stream_file.hpp"

#include <fmt/ranges.h>

#include "io/tables/quantity_column.hpp"
#include "io/tables/time_columns.hpp"
#include "io/weather/code_columns.hpp"
#include "io/weather/moisture_file.hpp"
#include "io/weather/weather_columns.hpp"

namespace burnscape {
namespace {

/// Returns a value that Open-Meteo states for all its rows, in a small table above them.
std::optional<double> above_table(const InputFile& file, const std::string& text, const char* column,
                                  double lowest, double highest) {
  static constexpr const char* sign = "utc_offset_seconds";
  const std::string top = text.substr(0, 2000);
  if (lower_case(top).find(sign) == std::string::npos) return std::nullopt;
  Table table(file, top, [](const Header& header) { return header.find({sign}).has_value(); }, sign);
  const ColumnIndex index = table.header().find({column});
  if (!index || !table.next_row() || is_missing_mark(table.text(*index))) return std::nullopt;
  return table.number(*index, lowest, highest);
}

class TableReader {
 public:
  TableReader(const InputFile& file, std::string text, bool reads_codes)
      : zone_s_(above_table(file, text, "utc_offset_seconds", -12 * units::hour, 14 * units::hour)),
        elevation_m_(above_table(file, text, "elevation", -11000, 9000)),
        table_(
            file, std::move(text),
            [](const Header& header) { return TimeColumns::are_in(header) && header.names().size() > 1; },
            "the column time, and the weather's"),
        codes_(reads_codes ? header_ : Header()) {}

  Observations read(Observer& observer) {
    Observations result{{{table_.file()}}};
    bool has_row = table_.next_row();
    const std::vector<std::string> unit_row = has_row ? units_in_row(table_) : std::vector<std::string>();
    if (!unit_row.empty()) has_row = table_.next_row();
    find_columns(unit_row);
    result.stream.elevation_m = elevation_m_;
    result.stream.has_wind = from_.has_value();
    result.stream.wind_height_m = speed_ ? speed_->height_m : std::nullopt;
    if (speed_) result.stream.usual_wind_height_m = provider_.wind_height_m;
    result.has_own_columns = !zone_s_ && (own_speed_.exists() || !from_);
    describe_columns(observer);
    warn_of_unused_columns(observer);
    for (; has_row; has_row = table_.next_row()) result.rows.push_back(read_row());
    return result;
  }

 private:
  void find_columns(std::span<const std::string> unit_row) {
    if (!own_speed_.exists()) speed_ = find_column(Quantity::wind_speed, table_, unit_row);
    from_ = find_column(Quantity::wind_from, table_, unit_row, speed_ ? speed_->height_m : std::nullopt);
    if ((speed_ || own_speed_.exists()) != from_.has_value())
      throw FileError(table_.file(),
                      " has half a wind; name its columns wind_speed_kmh (or _mph, _ms) and wind_from_deg");
    temperature_ = find_column(Quantity::temperature, table_, unit_row);
    humidity_ = find_column(Quantity::humidity, table_, unit_row);
    rain_ = find_column(Quantity::rain, table_, unit_row);
    cloud_ = find_column(Quantity::cloud_cover, table_, unit_row);
  }

  /// Says how a provider's wind columns are read. Burnscape's own column names leave no doubt.
  void describe_columns(Observer& observer) const {
    if (!speed_ || !from_) return;
    observer.note(fmt::format("wind: {}, speed from {} (read as {}), direction from {}{}", table_.file().path,
                              header_.names()[speed_->index], speed_->unit, header_.names()[from_->index],
                              from_->factor == 1 ? "" : " (in tens of degrees)"));
  }

  void warn_of_unused_columns(Observer& observer) const {
    std::vector<ColumnIndex> used = times_.used();
    used.push_back(own_speed_.index());
    std::ranges::copy(codes_.used(), std::back_inserter(used));
    for (const std::optional<WeatherColumn>& column :
         {speed_, from_, temperature_, humidity_, rain_, cloud_}) {
      if (column) used.emplace_back(column->index);
    }
    for (const MoistureClass& kind : moisture_classes) used.push_back(column_of(kind, header_));
    const std::vector<std::string> unused = header_.unused_names(used);
    if (!unused.empty())
      observer.warn(fmt::format(
          "{} has columns that do not act: {}. Those that do are the wind's speed and direction, "
          "dead_1h to live_woody, the temperature, the humidity, rain_mm (or _in) and cloud_cover_pct",
          table_.file().path, fmt::join(unused, ", ")));
  }

  /// Returns the row's value in a column. It and the limits are in m/s, degrees, Celsius or percent.
  [[nodiscard]] double value_in(const WeatherColumn& column, double lowest, double highest) const {
    if (is_missing_mark(table_.text(column.index))) return unobserved;
    const auto written = [&](double value) { return value / column.factor + column.zero; };
    const double number = table_.number(column.index, written(lowest), written(highest));
    return column.zero == 32 ? celsius_of(number) : column.factor * (number - column.zero);
  }

  void read_wind(const WeatherColumn& from, Observation& row) const {
    const std::string_view speed = speed_ ? table_.text(speed_->index) : own_speed_.text(table_);
    const std::string_view direction = table_.text(from.index);
    StreamRow& weather = row.weather;
    if (is_calm_mark(speed) || (is_calm_mark(direction) && is_missing_mark(speed))) {
      weather.wind_speed_ms = 0;
    } else if (is_missing_mark(speed)) {
      weather.wind_speed_ms = unobserved;
    } else {
      weather.wind_speed_ms = speed_ ? value_in(*speed_, 0, fastest_wind_ms)
                                     : own_speed_.read(table_, 0, fastest_wind_ms, true).value_or(0);
    }
    // In tens of degrees north is 36, and 0 marks a wind too light to have a direction.
    row.has_variable_wind = is_variable_mark(direction) || is_calm_mark(direction) ||
                            (from.factor != 1 && parse_number(direction) == 0);
    if (row.has_variable_wind || is_missing_mark(direction)) {
      weather.wind_from_deg = unobserved;
    } else {
      weather.wind_from_deg =
          from.factor == 1 ? table_.direction_deg(from.index) : std::fmod(value_in(from, 0, 360), 360);
    }
  }

  [[nodiscard]] Observation read_row() const {
    Observation row{times_.read(table_), table_.line()};
    if (!row.time.zone_s) row.time.zone_s = zone_s_;
    if (from_) read_wind(*from_, row);
    row.weather.codes = codes_.read(table_);
    for (const MoistureClass& kind : moisture_classes) {
      if (const auto column = column_of(kind, header_))
        row.weather.moisture.*kind.member =
            units::percent * value_in({*column}, kind.lowest_pct, kind.highest_pct);
    }
    if (temperature_) row.weather.air.temperature_c = value_in(*temperature_, coldest_c, hottest_c);
    if (humidity_) row.weather.air.humidity_pct = value_in(*humidity_, 0, 100);
    if (rain_)
      row.weather.rain_cm = rain_or_cloud(table_.text(rain_->index), rain_->factor, heaviest_rain_cm);
    if (cloud_) row.weather.cloud_cover = rain_or_cloud(table_.text(cloud_->index), cloud_->factor / 100, 1);
    return row;
  }

  std::optional<double> zone_s_;
  std::optional<double> elevation_m_;
  Table table_;
  const Header& header_ = table_.header();
  CodeColumns codes_;
  WeatherProvider provider_ = provider_of(header_);
  TimeColumns times_{table_, provider_.day_order};
  QuantityColumn own_speed_{header_, {"wind_speed"}, Dimension::speed};  ///< Burnscape's own speed column.
  std::optional<WeatherColumn> speed_;  ///< A provider's speed column, if there is no `own_speed_`.
  std::optional<WeatherColumn> from_;
  std::optional<WeatherColumn> temperature_;
  std::optional<WeatherColumn> humidity_;
  std::optional<WeatherColumn> rain_;
  std::optional<WeatherColumn> cloud_;
};

}  // namespace

Observations read_observations(const InputFile& file, std::optional<double> start_s, Observer& observer,
                               bool reads_codes) {
  std::string text = read_text(file, std::size_t{128} << 20);
  if (std::optional<Observations> farsite = read_farsite_weather(file, text, start_s, observer))
    return std::move(*farsite);
  return TableReader(file, std::move(text), reads_codes).read(observer);
}

}  // namespace burnscape
