#include "model/case_clock.hpp"

#include <cmath>

#include "base/units.hpp"

namespace burnscape {
namespace {

/// Summer time in the west of a wide zone, as in Spain or Alaska, is about this far ahead of the sun.
constexpr double max_civil_lead_s = 3.25 * units::hour;
/// Standard time in the east of a zone is about this far behind the sun.
constexpr double max_civil_lag_s = 1.25 * units::hour;

}  // namespace

double CaseClock::local_offset_s(double zone_s) {
  if (find_solar_offset_) solar_offset_s_ = std::exchange(find_solar_offset_, nullptr)();
  if (!solar_offset_s_) return zone_s;
  // Across the date line a zone is a whole day from the sun.
  const double lead_s = std::remainder(zone_s - *solar_offset_s_, units::day);
  if (lead_s <= max_civil_lead_s && lead_s >= -max_civil_lag_s) return zone_s;
  return units::hour * std::round(*solar_offset_s_ / units::hour);
}

double CaseClock::timestamp_of(Timestamp time) {
  if (!time.zone_s) return time.wall_s;
  if (!utc_offset_s_) utc_offset_s_ = local_offset_s(*time.zone_s);
  return time.wall_s - *time.zone_s + *utc_offset_s_;
}

}  // namespace burnscape
