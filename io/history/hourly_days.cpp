#include "io/history/hourly_days.hpp"

#include "io/tables/text_file.hpp"
#include "model/sun.hpp"

namespace burnscape {
namespace {

constexpr double observation_s = 13 * units::hour;
/// An observation this much before or after 13:00 may stand for it.
constexpr double observation_slack_s = 2 * units::hour;
/// A day needs this share of its rows for its extremes and its rain.
constexpr double min_share_of_rows = 0.75;

bool has_air(const StationHour& hour) { return !std::isnan(hour.temperature_f + hour.humidity_pct); }

double usual_step_s(std::span<const StationHour> hours) {
  std::vector<double> steps_s;
  for (std::size_t row = 1; row < hours.size(); ++row)
    steps_s.push_back(hours[row].time_s - hours[row - 1].time_s);
  const auto middle = steps_s.begin() + std::ssize(steps_s) / 2;
  std::ranges::nth_element(steps_s, middle);
  return *middle;
}

/// No station has rain in most hours, and real showers end. A total is mostly above 0 and hardly ever falls.
bool looks_like_running_total(std::span<const StationHour> hours) {
  double wet = 0;
  double falls = 0;
  double last_in = 0;
  for (const StationHour& hour : hours) {
    if (std::isnan(hour.rain_in)) continue;
    wet += hour.rain_in > 0 ? 1 : 0;
    falls += hour.rain_in < std::exchange(last_in, hour.rain_in) ? 1 : 0;
  }
  return wet > 0.3 * static_cast<double>(hours.size()) && falls < 0.05 * wet;
}

/// Returns the number of times that the total was reset. A small fall is a gauge's jitter or evaporation, and
/// rain counts again only once the total has passed its old mark.
int take_rain_from_total(std::span<StationHour> hours) {
  constexpr double jitter_in = 0.05;
  int resets = 0;
  std::optional<double> mark_in;
  for (StationHour& hour : hours) {
    const double total_in = hour.rain_in;
    if (std::isnan(total_in)) continue;
    hour.rain_in = std::max(0.0, total_in - mark_in.value_or(total_in));
    const bool is_reset =
        mark_in && total_in < *mark_in && (total_in == 0 || total_in < *mark_in - jitter_in);
    resets += is_reset ? 1 : 0;
    mark_in = is_reset ? total_in : std::max(total_in, mark_in.value_or(0));
  }
  return resets;
}

/// Times in another zone, or in UTC without saying so, would put the 13:00 observation in the wrong weather.
void require_local_time(std::span<const StationHour> hours, const InputFile& file) {
  Vec2 warmth;
  Vec2 coverage;
  double sum_f = 0;
  double count = 0;
  for (const StationHour& hour : hours) {
    if (!has_air(hour)) continue;
    const Vec2 on_dial = math::toward(360 * std::fmod(hour.time_s, units::day) / units::day);
    warmth = warmth + hour.temperature_f * on_dial;
    coverage = coverage + on_dial;
    sum_f += hour.temperature_f;
    ++count;
  }
  if (count == 0) return;
  const Vec2 cycle = 2 / count * (warmth - sum_f / count * coverage);
  const double warmest_h = math::bearing_deg(cycle) / 15;
  if (length(cycle) > 2 && (warmest_h < 11 || warmest_h > 19))
    throw FileError(
        file,
        " is warmest at about {:.0f}:00, so its times are not local; write them with their offset, "
        "and set weather.utc_offset to the station's",
        warmest_h);
}

/// Returns NFDRS's state of weather, from the rain, else the cloud, else the sunshine. The sky is clear if
/// none of them tells.
int state_of_weather(const StationHour& hour, double latitude_deg) {
  constexpr int raining = 6;
  if (hour.rain_in > 0) return raining;
  if (!std::isnan(hour.cloud_pct))
    return hour.cloud_pct < 10 ? 0 : hour.cloud_pct <= 50 ? 1 : hour.cloud_pct <= 90 ? 2 : 3;
  // A clear sky passes three quarters of the sunlight (FAO 56). A station reports the mean of the past hour.
  const Sun sun = SunPath{latitude_deg}.at(hour.time_s - units::hour / 2);
  const double clear_w_m2 = 0.75 * sun.above_air_w_m2 * sun.up;
  int state = 0;
  for (const double share : {0.85, 0.65, 0.4}) state += hour.sunshine_w_m2 < share * clear_w_m2 ? 1 : 0;
  return state;
}

/// Returns the day that ends at `end_s`, or nothing if too much of it is missing.
std::optional<DailyWeather> day_ending(double end_s, std::span<const StationHour> hours, double step_s,
                                       double latitude_deg) {
  const auto within = [&](double after_s, double until_s) {
    return std::span(std::ranges::upper_bound(hours, after_s, {}, &StationHour::time_s),
                     std::ranges::upper_bound(hours, until_s, {}, &StationHour::time_s));
  };
  const std::span near = within(end_s - observation_slack_s - 1, end_s + observation_slack_s);
  const auto observed = std::ranges::min_element(near, {}, [&](const StationHour& hour) {
    return has_air(hour) ? std::fabs(hour.time_s - end_s) : INFINITY;
  });
  if (observed == near.end() || !has_air(*observed)) return std::nullopt;
  const double air_f = observed->temperature_f;
  const double humidity_pct = observed->humidity_pct;
  DailyWeather day{date_at(end_s), air_f, humidity_pct, air_f, air_f, humidity_pct, humidity_pct};
  day.state = state_of_weather(*observed, latitude_deg);
  day.has_snow = observed->has_snow;
  double covered_s = 0;
  double last_wet_s = -HUGE_VAL;
  for (const StationHour& hour : within(end_s - units::day, end_s)) {
    if (hour.rain_in > 0) {
      day.rain_in += hour.rain_in;
      if (hour.time_s >= last_wet_s + units::hour)
        std::tie(last_wet_s, day.rain_hours) = std::pair(hour.time_s, day.rain_hours + 1);
    }
    if (!has_air(hour)) continue;
    covered_s += step_s;
    day.highest_f = std::max(day.highest_f, hour.temperature_f);
    day.lowest_f = std::min(day.lowest_f, hour.temperature_f);
    day.highest_humidity_pct = std::max(day.highest_humidity_pct, hour.humidity_pct);
    day.lowest_humidity_pct = std::min(day.lowest_humidity_pct, hour.humidity_pct);
  }
  return covered_s >= min_share_of_rows * units::day ? std::optional(day) : std::nullopt;
}

}  // namespace

std::vector<DailyWeather> days_of_hours(std::vector<StationHour> hours, bool rain_is_total,
                                        const StationRecordFile& source, Observer& observer) {
  const InputFile& file = source.file;
  const double step_s = hours.size() > 1 ? usual_step_s(hours) : units::day;
  if (step_s == 0) throw FileError(file, " has several rows for each time; keep those of one station");
  if (step_s > 2 * observation_slack_s)
    throw FileError(file,
                    " has too few rows a day for an hourly record, and a daily one needs the columns tmax_f "
                    "and tmin_f (or _c), rh_max and rh_min");
  // A clock that is put back repeats an hour, and a download that was made in parts may repeat a day.
  const auto repeats = std::ranges::unique(hours, {}, &StationHour::time_s);
  hours.erase(repeats.begin(), repeats.end());
  require_local_time(hours, file);
  if (rain_is_total || looks_like_running_total(hours))
    observer.note(fmt::format("the rain of {} is read as a running total, with {}", file.path,
                              counted(take_rain_from_total(hours), "reset")));
  if (std::ranges::all_of(hours, [](const StationHour& hour) {
        return std::isnan(hour.sunshine_w_m2) && std::isnan(hour.cloud_pct);
      }))
    observer.warn(file.path +
                  " has no solar radiation and no cloud cover, so every dry day is taken to be clear");
  std::vector<DailyWeather> days;
  for (int date = date_at(hours.front().time_s); date <= date_at(hours.back().time_s); ++date) {
    if (const auto day = day_ending(date * units::day + observation_s, hours, step_s, source.latitude_deg))
      days.push_back(*day);
  }
  return days;
}

}  // namespace burnscape
