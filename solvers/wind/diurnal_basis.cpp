#include "solvers/wind/diurnal_basis.hpp"

#include "model/wind_inputs.hpp"

namespace burnscape {
namespace {

constexpr double year_days = 365.25;
constexpr double high_sun_s = std::numeric_limits<double>::infinity();
constexpr double night_s = -high_sun_s;
/// A stronger wind mixes stable air, and cools the ground's air faster. In daytime only the first is solved.
constexpr std::array<double, 3> anchor_speeds_ms{2, 4, 8};
/// The wind at this height above the vegetation stands for the air that hills squeeze.
constexpr double aloft_m = 150;
/// The shares depend little on the latitude, and take the Coriolis parameter of 45 degrees.
constexpr double usual_coriolis_per_s = 1.03e-4;

/// This is the sine of the sun's height at which the last slopes of a mountain landscape begin to warm.
constexpr double low_sun = 0.45;

/// Returns about how much of such a landscape is cooling.
double cooled_share(const Sun& sun) { return std::clamp(1 - sun.up / low_sun, 0.0, 1.0); }

}  // namespace

DiurnalBasis::DiurnalBasis(const SunPath& sun, const Conditions& first, bool is_steady, double wind_height_m,
                           Roughness ground)
    : sun_(sun),
      first_s_(first.time_s),
      is_steady_(is_steady),
      wind_height_m_(wind_height_m),
      ground_(ground),
      solves_(neutral_.solves()) {}

SurfaceWeather DiurnalBasis::surface_weather_of(const Conditions& now) const {
  return {sun_.at(now.time_s), now.air.temperature_c.value_or(0), now.cloud_cover, length(open_wind_ms(now)),
          wind_height_m_};
}

SurfaceWeather DiurnalBasis::weather_at(Anchor anchor) const {
  const bool is_night = anchor.time_s == night_s;
  const Sun sun = std::isinf(anchor.time_s) ? Sun{{}, is_night ? -1 : 0.75, 1353} : sun_.at(anchor.time_s);
  return {sun, is_night ? 15.0 : 25.0, 0, anchor.speed_ms, wind_height_m_};
}

SurfaceLayer DiurnalBasis::on_flat_ground(const SurfaceWeather& weather) const {
  return surface_layer(weather, ground_, std::max(weather.sun.up, 0.0), usual_coriolis_per_s);
}

double DiurnalBasis::shear_of(const SurfaceWeather& weather) const {
  constexpr double fresh_wind_ms = 10;
  const double height_m = ground_.height_m + aloft_m;
  return make_profile(ground_, wind_height_m_, on_flat_ground(weather).stability).at(height_m) /
             make_profile(ground_, wind_height_m_, fresh_wind_ms, usual_coriolis_per_s).at(height_m) -
         1;
}

void DiurnalBasis::add_night(Blend& blend, double speed_ms, double share) {
  const double bounded_ms = std::clamp(speed_ms, anchor_speeds_ms.front(), anchor_speeds_ms.back());
  for (const double anchor_ms : anchor_speeds_ms) {
    const double nearness = 1 - std::fabs(math::log(bounded_ms / anchor_ms)) / math::ln2;
    if (nearness > 1e-9 && share != 0) blend[{night_s, anchor_ms}] += share * nearness;
  }
}

DiurnalBasis::Blend DiurnalBasis::stability_blend(const SurfaceWeather& weather) const {
  const double cooled = cooled_share(weather.sun);
  // Beyond the fastest anchor, z / L falls as the square of the speed.
  const double mixing = std::max(1.0, weather.wind_speed_ms / anchor_speeds_ms.back());
  Blend blend;
  add_night(blend, weather.wind_speed_ms, cooled / (mixing * mixing));
  if (cooled == 1) return blend;
  const Anchor day{high_sun_s, anchor_speeds_ms.front()};
  SurfaceWeather heated = weather;
  heated.sun.up = std::max(weather.sun.up, low_sun);
  blend[day] = (1 - cooled) * std::clamp(shear_of(heated) / shear_of(weather_at(day)), 0.0, 1.5);
  return blend;
}

DiurnalBasis::Blend DiurnalBasis::daytime_blend(double time_s) const {
  constexpr double speed_ms = anchor_speeds_ms.front();
  if (is_steady_) return {{{time_s, speed_ms}, 1}};
  const auto day_of = [&](double at_s) { return std::floor((at_s + sun_.solar_lead_s) / units::day); };
  const double months =
      std::round(std::remainder(day_of(time_s) - day_of(first_s_), year_days) * 12 / year_days);
  const double solved_day = day_of(first_s_) + std::round(months * year_days / 12);
  const auto noon_of = [&](double day) { return (day + 0.5) * units::day - sun_.solar_lead_s; };
  // Hours of different days are matched by the sun's height, on a scale from -1 at sunrise to 1 at sunset.
  const auto place_of = [&](double at_s) {
    const double noon_s = noon_of(day_of(at_s));
    return std::copysign(std::sqrt(std::max(0.0, 1 - sun_.at(at_s).up / std::max(sun_.at(noon_s).up, 1e-9))),
                         at_s - noon_s);
  };
  std::map<double, double> times_by_place{{-1, night_s}, {1, night_s}};
  const double first_hour_s =
      first_s_ + units::hour * std::ceil((noon_of(solved_day - 0.5) - first_s_) / units::hour);
  for (int hour = 0, since_anchor = 0; hour < 24; ++hour) {
    const double at_s = first_hour_s + hour * units::hour;
    const double lowest = std::min(sun_.at(at_s - units::hour).up, sun_.at(at_s + units::hour).up);
    // Shadows move fast under a low sun, so it has an anchor every hour, and a high sun every third.
    if (sun_.at(at_s).up <= 0 || (lowest > low_sun / 2 && ++since_anchor % 3 != 0)) continue;
    times_by_place[place_of(at_s)] = at_s;
  }
  const double place = std::clamp(place_of(time_s), -1.0, 1 - 1e-9);
  const auto after = times_by_place.upper_bound(place);
  const auto before = std::prev(after);
  const double share = (place - before->first) / (after->first - before->first);
  Blend blend;
  if (share < 1) blend[{before->second, speed_ms}] += 1 - share;
  if (share > 0) blend[{after->second, speed_ms}] += share;
  return blend;
}

DiurnalBasis::Blend DiurnalBasis::slope_blend(double time_s, double speed_ms) const {
  const Sun sun = sun_.at(time_s);
  Blend blend = sun.up > 0 ? daytime_blend(time_s) : Blend();
  // The daytime anchors hold the drainage of their shaded slopes at the lowest speed, so only the rest is
  // added.
  add_night(blend, speed_ms, cooled_share(sun));
  if (sun.up > 0) add_night(blend, 0, -cooled_share(sun));
  return blend;
}

void DiurnalBasis::include(const Conditions& now, bool at_any_speed) {
  SurfaceWeather weather = surface_weather_of(now);
  const auto next = [&] { return static_cast<int>(solves_.size()); };
  for (const double speed_ms : at_any_speed ? std::vector(anchor_speeds_ms.begin(), anchor_speeds_ms.end())
                                            : std::vector{weather.wind_speed_ms}) {
    weather.wind_speed_ms = speed_ms;
    for (const auto& [anchor, share] : stability_blend(weather)) {
      if (!pairs_.try_emplace(anchor, next()).second) continue;
      for (const FieldRecipe& neutral : neutral_.solves())
        solves_.push_back({neutral.open_wind_ms, weather_at(anchor)});
    }
    for (const auto& [anchor, share] : slope_blend(now.time_s, speed_ms)) {
      if (slope_flows_.try_emplace(anchor, next()).second)
        solves_.push_back({{}, weather_at(anchor), FieldRecipe::Kind::slope_flow});
    }
  }
}

std::vector<WindTerm> DiurnalBasis::wind_terms_of(const Conditions& now) const {
  const Blend blend = stability_blend(surface_weather_of(now));
  std::vector<WindTerm> terms;
  for (WindTerm neutral : neutral_.terms_of(open_wind_ms(now))) {
    const double whole = neutral.factor;
    for (const auto& [anchor, share] : blend) {
      terms.push_back({pairs_.at(anchor) + neutral.field, share * whole});
      neutral.factor -= share * whole;
    }
    terms.push_back(neutral);
  }
  return terms;
}

std::vector<WindTerm> DiurnalBasis::slope_terms_of(const Conditions& now) const {
  const SurfaceWeather own = surface_weather_of(now);
  std::vector<WindTerm> terms;
  for (const auto& [anchor, share] : slope_blend(now.time_s, own.wind_speed_ms)) {
    // Speeds go as the cube root of the flux. That is compared under a high sun or none, as it passes through
    // 0 under a low one.
    const bool is_heated = on_flat_ground(weather_at(anchor)).buoyancy_flux > 0;
    const SurfaceWeather solved = weather_at({is_heated ? high_sun_s : night_s, anchor.speed_ms});
    const SurfaceWeather wanted{solved.sun, own.temperature_c, own.cloud_cover, anchor.speed_ms,
                                wind_height_m_};
    const double flux_ratio = on_flat_ground(wanted).buoyancy_flux / on_flat_ground(solved).buoyancy_flux;
    terms.push_back({slope_flows_.at(anchor), share * math::pow(flux_ratio, 1.0 / 3)});
  }
  return terms;
}

}  // namespace burnscape
