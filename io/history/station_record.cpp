#include "io/history/station_record.hpp"

#include "io/history/hourly_days.hpp"
#include "io/history/wind_table.hpp"
#include "io/tables/time_columns.hpp"
#include "io/weather/observations.hpp"
#include "io/weather/weather_columns.hpp"

namespace burnscape {
namespace {

constexpr double cm_per_inch = 2.54;
/// Fires make their runs between these times, so an hourly record's winds are taken from them.
constexpr BurnPeriod afternoon{12 * units::hour, 18 * units::hour};

class RecordReader {
 public:
  RecordReader(StationRecordFile source, Observer& observer)
      : source_(std::move(source)),
        observer_(observer),
        table_(
            source_.file,
            [](const Header& header) { return TimeColumns::are_in(header) && header.names().size() > 3; },
            "the date and the weather") {}

  StationDays read() {
    bool has_row = table_.next_row();
    const std::vector<std::string> unit_row = has_row ? units_in_row(table_) : std::vector<std::string>();
    if (!unit_row.empty()) has_row = table_.next_row();
    if (!has_row) throw FileError(source_.file, " has no rows of weather");
    find_columns(unit_row);
    for (; has_row; has_row = table_.next_row()) read_row();
    if (humidity_peak_pct_ > 0 && humidity_peak_pct_ <= 1)
      throw FileError(source_.file, " has no humidity above 1; write it in percent");
    if (impossible_ > 0)
      observer_.warn(
          fmt::format("{}:{}: a value that no station could observe counts as missing ({}); check the units",
                      source_.file.path, first_impossible_line_, counted(impossible_, "such value")));
    if (rows_without_rain_ > 0)
      observer_.warn(fmt::format("{} lacks the rain in {}, which are taken to be dry", source_.file.path,
                                 counted(rows_without_rain_, "row")));
    StationDays result{is_daily_ ? sorted_days() : hourly_days(), winds_.table()};
    if (result.days.empty())
      throw FileError(source_.file,
                      " has no day with the temperature and humidity at 13:00, and their extremes");
    if (speed_) result.wind_height_m = speed_->height_m ? speed_->height_m : provider_.wind_height_m;
    return result;
  }

 private:
  void find_columns(std::span<const std::string> unit_row) {
    const auto find = [&](Quantity quantity) { return find_column(quantity, table_, unit_row); };
    const auto require = [&](std::optional<WeatherColumn> column, const char* name) {
      if (!column) throw FileError(source_.file, " has no column {}, which fire danger needs; add it", name);
      return *column;
    };
    temperature_ = require(find(Quantity::temperature), "temp_f (or temp_c)");
    humidity_ = require(find(Quantity::humidity), "rh");
    rain_is_total_ = !find(Quantity::rain);
    rain_ = require(find(rain_is_total_ ? Quantity::rain_total : Quantity::rain), "rain_in (or rain_mm)");
    cloud_ = find(Quantity::cloud_cover);
    if (source_.wants_wind) from_ = find(Quantity::wind_from);
    if (from_) speed_ = find(Quantity::wind_speed);
    if (!speed_) from_.reset();
    if (const auto highest = find(Quantity::highest_temperature); highest && has_one_row_a_day()) {
      is_daily_ = true;
      highest_ = *highest;
      lowest_ = require(find(Quantity::lowest_temperature), "tmin_f (or tmin_c)");
      if (rain_is_total_) require({}, "rain_in (or rain_mm)");
    }
  }

  [[nodiscard]] bool has_one_row_a_day() const {
    constexpr int rows_to_see = 50;
    Table ahead = table_;
    const double first_s = times_.read(ahead).wall_s;
    double span_s = 0;
    int steps = 0;
    for (; steps < rows_to_see && ahead.next_row(); ++steps)
      span_s = std::max(span_s, std::fabs(times_.read(ahead).wall_s - first_s));
    return span_s >= 0.6 * units::day * steps;
  }

  [[nodiscard]] std::optional<WeatherColumn> plain_column(
      std::initializer_list<std::string_view> names) const {
    const std::vector<std::string>& headings = table_.header().names();
    for (std::size_t index = 0; index < headings.size(); ++index) {
      const std::string heading = squeezed_name(headings[index]);
      if (std::ranges::any_of(names, [&](std::string_view name) { return heading.starts_with(name); }))
        return WeatherColumn{index};
    }
    return std::nullopt;
  }

  /// Returns the row's value in a WeatherColumn's unit, or NaN if there is none within the limits.
  double value_of(const std::optional<WeatherColumn>& column, double lowest, double highest) {
    if (!column || is_missing_mark(table_.text(column->index))) return NAN;
    if (is_among(table_.text(column->index), {"t", "trace", "calm"})) return 0;
    const double value = column->factor * (table_.number(column->index) - column->zero);
    if (value >= lowest && value <= highest) return value;
    if (impossible_++ == 0) first_impossible_line_ = table_.line();
    return NAN;
  }
  double fahrenheit_in(const WeatherColumn& column) {
    // Rounding gives a whole degree of Fahrenheit back exactly, for NFDRS's thresholds.
    return std::round(1e6 * (32 + 1.8 * value_of(column, coldest_c, hottest_c))) / 1e6;
  }
  /// Sensors overshoot saturation a little.
  double humidity_in(const std::optional<WeatherColumn>& column) {
    return std::min(value_of(column, 0, 105), 100.0);
  }

  void read_row() {
    const Timestamp time = times_.read(table_);
    const double time_s = time.zone_s == 0.0 && !is_daily_ ? source_.clock.timestamp_of(time) : time.wall_s;
    if (year_of(time_s) < first_record_year || year_of(time_s) > last_record_year)
      table_.reject(times_.used().front().value_or(0),
                    fmt::format("use the years {} to {}", first_record_year, last_record_year));
    StationHour hour{time_s, fahrenheit_in(temperature_), humidity_in(humidity_),
                     value_of(rain_, 0, rain_is_total_ || !is_daily_ ? 1e5 : heaviest_rain_cm) / cm_per_inch};
    // A failed sensor reads 0.
    if (hour.humidity_pct == 0) hour.humidity_pct = NAN;
    if (hour.humidity_pct > humidity_peak_pct_) humidity_peak_pct_ = hour.humidity_pct;
    rows_without_rain_ += std::isnan(hour.rain_in) ? 1 : 0;
    hour.has_snow = snow_ && is_among(table_.text(snow_->index), {"1", "y", "yes", "true"});
    const double clock_s = time_s - date_at(time_s) * units::day;
    if (from_ && (is_daily_ || (clock_s >= afternoon.begin_s && clock_s <= afternoon.end_s)))
      add_wind(*from_, date_at(time_s));
    if (is_daily_) return add_day(hour);
    hour.sunshine_w_m2 = value_of(sunshine_, -20, 2000);
    hour.cloud_pct = value_of(cloud_, 0, 100);
    hours_.push_back(hour);
  }

  void add_wind(const WeatherColumn& from, int date) {
    const double speed_ms = value_of(speed_, 0, fastest_wind_ms);
    const std::string_view text = table_.text(from.index);
    const bool has_direction = !is_missing_mark(text) && !is_variable_mark(text) && !is_calm_mark(text);
    if (std::isnan(speed_ms) || (speed_ms > 0 && !has_direction)) return;
    winds_.add(date_of(date).month, speed_ms,
               has_direction ? from.factor * table_.direction_deg(from.index) : 0);
  }

  void add_day(const StationHour& hour) {
    const auto or_zero = [](double value) { return std::isnan(value) ? 0 : value; };
    const DailyWeather day{date_at(hour.time_s),
                           hour.temperature_f,
                           hour.humidity_pct,
                           fahrenheit_in(highest_),
                           fahrenheit_in(lowest_),
                           or_zero(humidity_in(highest_humidity_)),
                           or_zero(humidity_in(lowest_humidity_)),
                           or_zero(value_of(rain_hours_, 0, 24)),
                           std::round(1e6 * or_zero(hour.rain_in)) / 1e6,
                           static_cast<int>(or_zero(value_of(state_, 0, 9))),
                           hour.has_snow};
    if (!std::isnan(day.temperature_f + day.humidity_pct + day.highest_f + day.lowest_f))
      days_.push_back(day);
  }

  std::vector<DailyWeather> sorted_days() {
    if (!state_)
      observer_.warn(source_.file.path +
                     " has no column sow, the state of weather, so every day is taken to be clear");
    if (!highest_humidity_ || !lowest_humidity_)
      observer_.warn(source_.file.path + " lacks rh_max or rh_min, so both follow from the temperatures");
    std::ranges::sort(days_, {}, &DailyWeather::date);
    if (const auto twice = std::ranges::adjacent_find(days_, {}, &DailyWeather::date); twice != days_.end())
      throw FileError(source_.file, " has two rows for {}; keep those of one station",
                      format_date(twice->date));
    return std::move(days_);
  }

  std::vector<DailyWeather> hourly_days() {
    std::ranges::sort(hours_, {}, &StationHour::time_s);
    return days_of_hours(std::move(hours_), rain_is_total_, source_, observer_);
  }

  StationRecordFile source_;
  Observer& observer_;
  Table table_;
  WeatherProvider provider_ = provider_of(table_.header());
  TimeColumns times_{table_, provider_.day_order};
  bool is_daily_ = false;
  bool rain_is_total_ = false;
  WeatherColumn temperature_;
  WeatherColumn humidity_;
  WeatherColumn rain_;
  WeatherColumn highest_;
  WeatherColumn lowest_;
  std::optional<WeatherColumn> cloud_;
  std::optional<WeatherColumn> speed_;
  std::optional<WeatherColumn> from_;
  std::optional<WeatherColumn> highest_humidity_ = plain_column({"rhmax", "maxrh", "mxrh"});
  std::optional<WeatherColumn> lowest_humidity_ = plain_column({"rhmin", "minrh", "mnrh"});
  std::optional<WeatherColumn> rain_hours_ =
      plain_column({"rainhours", "rainduration", "precipduration", "rndr"});
  std::optional<WeatherColumn> state_ = plain_column({"sow", "stateofweather"});
  std::optional<WeatherColumn> sunshine_ = plain_column({"solar", "solr", "shortwaveradiation"});
  std::optional<WeatherColumn> snow_ = plain_column({"snowflag", "sflag"});

  std::vector<StationHour> hours_;
  std::vector<DailyWeather> days_;
  WindBins winds_;
  double humidity_peak_pct_ = 0;
  std::int64_t rows_without_rain_ = 0;
  std::int64_t impossible_ = 0;
  int first_impossible_line_ = 0;
};

}  // namespace

StationDays read_station_record(StationRecordFile source, Observer& observer) {
  return RecordReader(std::move(source), observer).read();
}

}  // namespace burnscape
