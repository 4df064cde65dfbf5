#include "solvers/climate/fire_danger.hpp"

#include <cmath>
#include <deque>
#include <functional>
#include <numeric>
#include <utility>

#include "base/math.hpp"

// Temperatures here are in Fahrenheit, and moistures and humidities in percent, as the equations were fitted.
namespace burnscape {
namespace {

constexpr int longest_gap_days = 30;
constexpr double wet_fuel_pct = 35;

/// Returns the equilibrium moisture content of wood (Simard 1968).
double equilibrium_pct(double temperature_f, double humidity_pct) {
  if (humidity_pct > 50)
    return 21.0606 + humidity_pct * (0.005565 * humidity_pct - 0.00035 * temperature_f - 0.483199);
  if (humidity_pct > 10) return 2.22749 + 0.160107 * humidity_pct - 0.014784 * temperature_f;
  return 0.03229 + humidity_pct * (0.281073 - 0.000578 * temperature_f);
}

/// The constants are as coarse as the system's own, which also takes the latitude in whole degrees.
double daylight_hours(double latitude_deg, int date) {
  constexpr double degree = 0.01745;
  const double declination = degree * 23.5 * std::sin(degree * (day_of_year(date) - 80));
  const double cosine = -std::tan(degree * std::round(latitude_deg)) * std::sin(declination);
  return 7.64 * std::acos(std::fabs(cosine) < 0.01 ? 0.01 : std::clamp(cosine, -1.0, 1.0));
}

/// Fills in what a station did not report: the hours of rain, and the extremes of humidity.
DailyWeather completed(DailyWeather day, int climate_class) {
  if (day.rain_in > 0 && day.rain_hours == 0)
    day.rain_hours = std::min(8.0, std::ceil(day.rain_in / (climate_class <= 2 ? 0.25 : 0.05) - 1e-9));
  if (day.has_snow && day.rain_hours == 0) {
    // Melting snow wets the fuel as some hours of rain would.
    day.highest_humidity_pct = day.lowest_humidity_pct = 100;
    for (const double thaw_f : {35, 40, 50, 60}) day.rain_hours += day.temperature_f > thaw_f ? 2 : 0;
  }
  if (day.highest_humidity_pct > 0 && day.lowest_humidity_pct > 0) return day;
  // The vapour pressure of 13:00 is taken to hold all day, with Tetens's formula for saturation.
  const auto saturation = [](double fahrenheit) {
    return math::exp(17.27 * celsius_of(fahrenheit) / (celsius_of(fahrenheit) + 237.3));
  };
  const auto humidity_at = [&](double fahrenheit) {
    return std::floor(day.humidity_pct * saturation(day.temperature_f) / saturation(fahrenheit));
  };
  day.highest_humidity_pct = std::clamp(humidity_at(day.lowest_f), day.humidity_pct, 100.0);
  day.lowest_humidity_pct = std::min(humidity_at(day.highest_f), day.humidity_pct);
  return day;
}

/// DeadFuels follow the four sizes of dead fuel from day to day.
class DeadFuels {
 public:
  explicit DeadFuels(int climate_class)
      : hundred_hour(5 + 5 * climate_class),
        thousand_hour(10 + 5 * climate_class),
        boundaries_(days_remembered, thousand_hour),
        earlier_(boundaries_) {}

  void advance(const DailyWeather& day, double daylight_h) {
    const double mean_equilibrium =
        (daylight_h * equilibrium_pct(day.highest_f, day.lowest_humidity_pct) +
         (24 - daylight_h) * equilibrium_pct(day.lowest_f, day.highest_humidity_pct)) /
        24;
    const double rain_h = day.rain_hours;
    const auto boundary = [&](double in_rain) {
      return ((24 - rain_h) * mean_equilibrium + rain_h * in_rain) / 24;
    };
    hundred_hour += 0.3156 * (boundary(0.5 * rain_h + 41) - hundred_hour);
    boundaries_.pop_front();
    boundaries_.push_back(boundary(2.7 * rain_h + 76));
    const double weekly = std::accumulate(boundaries_.begin(), boundaries_.end(), 0.0) / days_remembered;
    thousand_hour = earlier_.front() + 0.3068 * (weekly - earlier_.front());
    earlier_.pop_front();
    earlier_.push_back(thousand_hour);

    // Sunshine makes the air at the fuel's surface warmer and drier than at the instruments.
    constexpr std::array<double, 4> warming_f{25, 19, 12, 5};
    constexpr std::array<double, 4> drying{0.75, 0.83, 0.92, 1};
    const int cloud = std::min(day.state, 3);
    one_hour = 1.03 * equilibrium_pct(day.temperature_f + warming_f[cloud], day.humidity_pct * drying[cloud]);
    ten_hour = 0.8 * one_hour + 0.2 * hundred_hour;
    if (day.has_snow || (day.state >= 5 && day.state <= 7)) one_hour = ten_hour = wet_fuel_pct;
  }

  double one_hour = 0;
  double ten_hour = 0;
  double hundred_hour;
  double thousand_hour;

 private:
  static constexpr std::size_t days_remembered = 7;

  std::deque<double> boundaries_;  ///< The moisture at the 1000-hour fuel's surface.
  std::deque<double> earlier_;     ///< The 1000-hour moisture itself.
};

/// A MoistureLine gives a live moisture from a heavy dead fuel's, for each climate class.
struct MoistureLine {
  std::array<double, 4> slopes;
  std::array<double, 4> intercepts;

  [[nodiscard]] double at(double dead_pct, int climate_class) const {
    return slopes[climate_class - 1] * dead_pct + intercepts[climate_class - 1];
  }
};
constexpr MoistureLine green_line{{12.8, 14, 15.5, 17.4}, {-70, -100, -137.5, -185}};
constexpr MoistureLine perennial_line{{7.4, 8.3, 9.8, 12.2}, {11.2, -10.3, -42.7, -93.5}};
constexpr MoistureLine annual_line{{18.4, 19.6, 22, 24.3}, {-150.5, -187.7, -245.2, -305.2}};
constexpr MoistureLine woody_line{{7.5, 8.2, 8.9, 9.8}, {12.5, -5, -22.5, -45}};

/// LiveFuels follow herbs and shrubs through the stages of the year.
class LiveFuels {
 public:
  explicit LiveFuels(const DangerStation& station)
      : station_(station), drought_(10 + 5 * station.climate_class) {}

  /// `before_pct` is the 1000-hour moisture of the day before.
  void advance(const DailyWeather& day, const DeadFuels& dead, double before_pct) {
    const bool is_growing = days_since(station_.green_up, season_day_of(day.date)) <
                            days_since(station_.green_up, station_.frost_watch);
    const bool is_new_year = std::exchange(year_, date_of(day.date).year) != date_of(day.date).year;
    if (is_new_year && stage_ >= Stage::cured) stage_ = Stage::dormant;
    if (!std::exchange(was_growing_, is_growing) && is_growing) {
      stage_ = Stage::greening;
      greening_days_ = cold_days_ = 0;
      drought_ = dead.thousand_hour;
    }
    follow_drought(day, dead.thousand_hour, before_pct);
    follow_herbs(day, dead.one_hour);
    const double dormant = 40 + 10 * station_.climate_class;
    const double grown = woody_line.at(dead.thousand_hour, station_.climate_class);
    const double share = is_leafless() ? 0 : stage_ == Stage::greening ? greenness() : 1;
    woody = std::clamp(dormant + share * (grown - dormant), dormant, 200.0);
  }

  double herb = 0;
  double woody = 0;

 private:
  enum class Stage { dormant, greening, green, curing, cured, frozen };

  static int days_since(int earlier, int later) {
    return (later - earlier + days_in_season) % days_in_season;
  }
  [[nodiscard]] bool is_leafless() const { return stage_ == Stage::dormant || stage_ == Stage::frozen; }
  [[nodiscard]] double greenness() const { return greening_days_ / (7.0 * station_.climate_class); }

  void follow_drought(const DailyWeather& day, double now_pct, double before_pct) {
    double response = now_pct <= before_pct || now_pct > 25 ? 1 : 0.167 + 0.033 * now_pct;
    if (day.highest_f + day.lowest_f <= 100) response *= 0.6;
    drought_ = is_leafless() ? now_pct : std::max(2.0, drought_ + response * (now_pct - before_pct));
  }

  /// A day may pass through several stages, in this order.
  void follow_herbs(const DailyWeather& day, double one_hour) {
    const bool is_annual = station_.has_annual_herbs;
    const double green = std::min(250.0, green_line.at(drought_, station_.climate_class));
    const double curing = std::clamp(
        (is_annual ? annual_line : perennial_line).at(drought_, station_.climate_class), 30.0, 150.0);
    // Annual herbs do not recover.
    const auto follow = [&](double line) { herb = is_annual ? std::min(herb, line) : line; };
    const auto watch_for_frost = [&] {
      if (!was_growing_ && day.lowest_f <= 32 && (++cold_days_ >= 5 || day.lowest_f <= 25))
        stage_ = Stage::frozen;
    };
    if (stage_ == Stage::greening) {
      ++greening_days_;
      herb = one_hour + greenness() * (green - one_hour);
      if (greenness() >= 1) stage_ = herb >= 120 ? Stage::green : Stage::curing;
    }
    if (stage_ == Stage::green) {
      follow(green);
      if (herb < 120) stage_ = Stage::curing;
      watch_for_frost();
    }
    if (stage_ == Stage::curing) {
      follow(curing);
      if (herb <= 30) stage_ = Stage::cured;
      watch_for_frost();
    }
    if (stage_ == Stage::cured) {
      herb = is_annual ? one_hour : curing;
      watch_for_frost();
    }
    herb = is_leafless() ? one_hour : std::max(herb, one_hour);
  }

  DangerStation station_;
  Stage stage_ = Stage::dormant;
  double drought_;  ///< X1000, which dries as the 1000-hour fuel does, but is slower to wet.
  int year_ = 0;
  bool was_growing_ = false;  ///< The last day lay between green-up and the frost watch.
  int greening_days_ = 0;
  int cold_days_ = 0;
};

/// A FuelSize is one size class of a danger-rating fuel model.
struct FuelSize {
  double load_lb_ft2;
  double sav_per_ft;
  double moisture;
};

double sum_over(std::span<const FuelSize> sizes, auto value_of) {
  double sum = 0;
  for (const FuelSize& size : sizes) sum += size.load_lb_ft2 * value_of(size);
  return sum;
}

}  // namespace

double energy_release_component(const Moisture& moisture, double dead_1000h) {
  constexpr double ton_per_acre = 0.046;
  constexpr double dead_extinction = 0.25;
  const double cured_tons = 0.5 * std::clamp(1.33 - 1.11 * moisture.live_herb, 0.0, 1.0);
  const std::array<FuelSize, 6> all{{{(0.5 - cured_tons) * ton_per_acre, 2000, moisture.live_herb},
                                     {0.5 * ton_per_acre, 1500, moisture.live_woody},
                                     {(2.5 + cured_tons) * ton_per_acre, 2000, moisture.dead_1h},
                                     {2 * ton_per_acre, 109, moisture.dead_10h},
                                     {5 * ton_per_acre, 30, moisture.dead_100h},
                                     {12 * ton_per_acre, 8, dead_1000h}}};
  const std::span<const FuelSize> live = std::span(all).first(2);
  const std::span<const FuelSize> dead = std::span(all).last(4);
  const std::span<const FuelSize> without_logs = std::span(all).first(5);
  const auto one = [](const FuelSize& /*size*/) { return 1.0; };
  const auto sav = std::mem_fn(&FuelSize::sav_per_ft);
  const auto dead_heating = [](const FuelSize& size) { return math::exp(-138 / size.sav_per_ft); };

  const double load = sum_over(all, one);
  const double sav_by_load = sum_over(all, sav) / load;
  const double sav_by_area =
      sum_over(without_logs, [&](const FuelSize& size) { return sav(size) * sav(size); }) /
      sum_over(without_logs, sav);
  const double fine_dead = sum_over(dead.first(3), dead_heating);
  const double fine_moisture =
      sum_over(dead.first(3), [&](const FuelSize& size) { return dead_heating(size) * size.moisture; }) /
      fine_dead;
  const double fine_live = sum_over(live, [&](const FuelSize& size) { return math::exp(-500 / sav(size)); });
  const double live_extinction =
      std::max(dead_extinction, 2.9 * fine_dead / fine_live * (1 - fine_moisture / dead_extinction) - 0.226);
  const auto burning_load = [&](std::span<const FuelSize> sizes, double extinction) {
    const double own = sum_over(sizes, one);
    const double ratio = sum_over(sizes, std::mem_fn(&FuelSize::moisture)) / own / extinction;
    return own * own / load * std::clamp(math::polynomial(ratio, 1, -2.0, 1.5, -0.5), 0.0, 1.0);
  };

  // The bed is 1 ft deep, and its wood weighs 32 lb/ft3 and holds 8,000 Btu/lb.
  const double packing = sum_over(without_logs, one) / 32 / (3.348 * math::pow(sav_by_load, -0.8189));
  const double exponent = 133 * math::pow(sav_by_load, -0.7913);
  const double reaction_per_min =
      math::pow(packing * math::exp(1 - packing), exponent) / (495 * math::pow(sav_by_load, -1.5) + 0.0594);
  constexpr double mineral_damping = 0.4173969;
  constexpr double share_without_minerals = 0.9445;
  const double intensity = reaction_per_min * 8000 * mineral_damping * share_without_minerals *
                           (burning_load(dead, dead_extinction) + burning_load(live, live_extinction));
  return 0.04 * intensity * 384 / sav_by_area;
}

std::vector<DangerDay> fire_danger_of(std::span<const DailyWeather> days, const DangerStation& station) {
  // Rounding keeps the last bits of the system's trigonometry out of the results.
  const auto rounded = [](double value) { return std::round(1e4 * value) / 1e4; };
  const auto fraction = [&](double percent) { return rounded(percent) * units::percent; };
  DeadFuels dead(station.climate_class);
  LiveFuels live(station);
  std::vector<DangerDay> danger;
  for (const DailyWeather& reported : days) {
    if (!danger.empty() && reported.date - danger.back().date > longest_gap_days) {
      dead = DeadFuels(station.climate_class);
      live = LiveFuels(station);
    }
    const DailyWeather day = completed(reported, station.climate_class);
    const double before_pct = dead.thousand_hour;
    dead.advance(day, daylight_hours(station.latitude_deg, day.date));
    live.advance(day, dead, before_pct);
    const Moisture moisture{fraction(dead.one_hour), fraction(dead.ten_hour), fraction(dead.hundred_hour),
                            fraction(live.herb), fraction(live.woody)};
    const double dead_1000h = fraction(dead.thousand_hour);
    danger.push_back(
        {day.date, rounded(energy_release_component(moisture, dead_1000h)), moisture, dead_1000h});
  }
  return danger;
}

}  // namespace burnscape
