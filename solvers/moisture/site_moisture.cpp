#include "solvers/moisture/site_moisture.hpp"

#include "base/units.hpp"
#include "kernels/device/simd_target.hpp"
#include "kernels/moisture/stick.hpp"

namespace burnscape {
namespace {

/// Returns the sunlight in the open, S = 1370 0.7^m (1 - cloud) cos i, for an air mass m and an angle of
/// incidence i. As in FlamMap, there is no diffuse light, and no shadow from other ground.
double sunlight_w_m2(const Sun& sun, const StickSite& site, double cloud_cover) {
  if (sun.up <= 0) return 0;
  const double normal_up = std::sqrt(std::max(0.0, 1 - dot(site.tilt, site.tilt)));
  const double air_mass = math::exp(-0.0001467 * site.elevation_m) / sun.up;
  return 1370 * math::pow(0.7, air_mass) * (1 - cloud_cover) *
         std::max(0.0, sun.up * normal_up + dot(sun.level, site.tilt));
}

/// Returns the weather at a site over some hours. Per 1,000 ft of height the air cools by 5.5 F and its dew
/// point by 1.1 F (Rothermel et al. 1986, INT-359).
StickWeather weather_at_site(const StationRecord& record, const StickSite& site, double begin_s,
                             std::span<const StationHour> hours) {
  StationHour mean;
  for (const StationHour& hour : hours) {
    const double share = 1 / static_cast<double>(hours.size());
    mean = {mean.temperature_c + share * hour.temperature_c, mean.humidity + share * hour.humidity,
            mean.cloud_cover + share * hour.cloud_cover, mean.rain_cm + hour.rain_cm};
  }
  // These two are degrees Fahrenheit plus 398, in which the vapour pressure goes as exp(-7469 / t).
  const double station_air = 1.8 * mean.temperature_c + 32 + 398;
  const double station_dew = 7469 / (7469 / station_air - math::log(std::max(mean.humidity, 0.001)));
  const double below_ft = (record.elevation_m - site.elevation_m) / units::foot;
  const double air = station_air + 0.0055 * below_ft;
  const double humidity = math::exp(7469 * (1 / air - 1 / (station_dew + 0.0011 * below_ft)));
  constexpr Floats open_sky{7, 6, 5, 4, 3, 2, 1, 0};
  // Nelson's equations hold from -40 C to 50 C.
  return {static_cast<float>(std::clamp((air - 398 - 32) / 1.8, -40.0, 50.0)),
          static_cast<float>(std::clamp(humidity, 0.001, 0.99)), static_cast<float>(mean.rain_cm),
          static_cast<float>(sunlight_w_m2(record.sun.at(begin_s), site, mean.cloud_cover) / 7) * open_sky};
}

/// Runs sticks through a spell. At each of its times it calls `take(mean, equilibrium)`, with moistures that
/// are linear in time between the sticks' steps.
template <class Take>
void run_sticks(const StickSize& size, double start, const StationRecord& record, const StickSite& site,
                const ConditioningSpell& spell, Take take) {
  constexpr float driest = 0.02F;
  const auto weather_from = [&](int hour) {
    return weather_at_site(record, site, spell.begin_s + hour * units::hour,
                           std::span(spell.hours).subspan(hour, size.step_h));
  };
  Sticks sticks(size, static_cast<float>(start), weather_from(0));
  Floats mean = sticks.mean_moisture();
  Floats equilibrium = mean;
  auto time_s = spell.times_s.begin();
  for (int hour = 0; time_s != spell.times_s.end(); hour += size.step_h) {
    sticks.advance(weather_from(hour));
    const Floats next_mean = at_least(sticks.mean_moisture(), driest);
    const Floats next_equilibrium = at_least(sticks.equilibrium_moisture(), driest);
    for (; time_s != spell.times_s.end(); ++time_s) {
      const auto share = static_cast<float>(((*time_s - spell.begin_s) / units::hour - hour) / size.step_h);
      if (share > 1) break;
      take(mean + share * (next_mean - mean), equilibrium + share * (next_equilibrium - equilibrium));
    }
    mean = next_mean;
    equilibrium = next_equilibrium;
  }
}

Ints packed(Floats moisture) { return truncated(moisture / packed_moisture_unit + 0.5F); }

}  // namespace

std::vector<MoistureByCover> condition_site(const StationRecord& record, const StickSite& site) {
  std::size_t times = 0;
  for (const ConditioningSpell& spell : record.spells) times += spell.times_s.size();
  std::vector<MoistureByCover> series(times);
  MoistureByCover* next_10h = series.data();
  MoistureByCover* next_100h = series.data();
  run_vectorised([&] {
    for (const ConditioningSpell& spell : record.spells) {
      run_sticks(stick_10h, site.start_10h, record, site, spell, [&](Floats mean, Floats equilibrium) {
        // FlamMap runs no 1 h stick, and takes this blend in its place.
        const Ints both = packed((4 * equilibrium + mean) / 5) | packed(mean) << 16;
        for (int cover = 0; cover < run_cells; ++cover) (*next_10h)[cover].dead_1h_and_10h = both[cover];
        ++next_10h;
      });
      run_sticks(stick_100h, site.start_100h, record, site, spell, [&](Floats mean, Floats /*equilibrium*/) {
        const Ints own = packed(mean);
        for (int cover = 0; cover < run_cells; ++cover) (*next_100h)[cover].dead_100h = own[cover];
        ++next_100h;
      });
    }
  });
  return series;
}

}  // namespace burnscape
