#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "base/calendar.hpp"

namespace burnscape {

/// A CaseClock is the one time zone in which a case keeps its times. A time written without a zone is in it.
///
/// Unless the case states the zone, the first time that has one sets it: to that time's zone if it could be
/// the landscape's civil time, and otherwise to the landscape's solar time.
class CaseClock {
 public:
  /// Gives the seconds by which mean solar time on the landscape is ahead of UTC, or nothing if the landscape
  /// has no CRS. It opens a raster, so it is called only when a time has a zone.
  using SolarOffset = std::function<std::optional<double>()>;

  CaseClock() = default;
  explicit CaseClock(SolarOffset solar_offset) : find_solar_offset_(std::move(solar_offset)) {}

  /// Returns the seconds ahead of UTC, or nothing while neither the case nor any time has named a zone.
  [[nodiscard]] std::optional<double> utc_offset_s() const { return utc_offset_s_; }
  void set_utc_offset(double offset_s) { utc_offset_s_ = offset_s; }

  /// Returns `zone_s` if it could be the landscape's civil time, and otherwise solar time's offset in whole
  /// hours.
  double local_offset_s(double zone_s);
  /// Converts a time to a timestamp on this clock.
  double timestamp_of(Timestamp time);

 private:
  SolarOffset find_solar_offset_;
  std::optional<double> solar_offset_s_;
  std::optional<double> utc_offset_s_;
};

}  // namespace burnscape
