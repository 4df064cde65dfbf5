#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "base/calendar.hpp"

namespace burnscape {

/// The one clock on which a case keeps its times. A time without a zone is on it already.
///
/// Unless the case states the clock, the first time with a zone sets it: to that zone if it could be the
/// landscape's civil time, and otherwise to the landscape's solar time.
class CaseClock {
 public:
  /// Gives the seconds by which mean solar time on the landscape is ahead of UTC, or nothing if the landscape
  /// has no CRS. It opens a raster, so it is called only when a time has a zone.
  using SolarOffset = std::function<std::optional<double>()>;

  CaseClock() = default;
  explicit CaseClock(SolarOffset solar_offset) : find_solar_offset_(std::move(solar_offset)) {}

  /// Seconds ahead of UTC. Nothing while neither the case nor any time has named a zone.
  [[nodiscard]] std::optional<double> utc_offset_s() const { return utc_offset_s_; }
  void set_utc_offset(double offset_s) { utc_offset_s_ = offset_s; }

  /// Local solar time's offset, in whole hours; or `zone_s` itself, if that is near it.
  double local_offset_s(double zone_s);
  /// Returns the moment at which a time falls on this clock.
  double timestamp_of(Timestamp time);

 private:
  SolarOffset find_solar_offset_;
  std::optional<double> solar_offset_s_;
  std::optional<double> utc_offset_s_;
};

}  // namespace burnscape
