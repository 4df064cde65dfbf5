#include "tests/support/fires.hpp"

#include "plan/ignition_list.hpp"
#include "run/wind_phase.hpp"

namespace burnscape::test {

FireModel dry_model(const LandscapeSource& landscape, double wind_kmh, double wind_from_deg,
                    double duration_s) {
  Case settings;
  settings.weather = {.wind_speed_ms = wind_kmh * units::km_per_hour,
                      .wind_from_deg = wind_from_deg,
                      .moisture = {{0, {0.04, 0.05, 0.06, 0.4, 0.7}}},
                      .duration_s = duration_s};
  return make_fire_model(settings, landscape, uniform_wind_20ft(settings.weather));
}

Raster<float> burn_from(const FireModel& model, Cell origin) {
  const Tally tally = burn_all(*make_cpu_burner(model, {.keep_arrivals = true}), IgnitionList({{0, origin}}));
  Raster<float> minutes(model.landscape->grid().box(), no_data_value);
  minutes.paste(tally.arrivals.at(0).minutes);
  return minutes;
}

::testing::AssertionResult same_tally(const Tally& a, const Tally& b, Box grid) {
  if (a.fires != b.fires) return ::testing::AssertionFailure() << "the fires differ";
  if (a.counts.read(grid) != b.counts.read(grid)) return ::testing::AssertionFailure() << "the counts differ";
  if (!std::ranges::equal(a.arrivals, b.arrivals, {}, &ArrivalTimes::minutes, &ArrivalTimes::minutes)) {
    return ::testing::AssertionFailure() << "the arrival times differ";
  }
  return ::testing::AssertionSuccess();
}

std::int64_t burned_cells(const Tally& tally) {
  std::int64_t cells = 0;
  for (const FireRecord& fire : tally.fires) cells += fire.cells;
  return cells;
}

}  // namespace burnscape::test
