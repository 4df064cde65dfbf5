#pragma once

#include <functional>

#include "base/hash.hpp"
#include "solvers/climate/zone_climate.hpp"

namespace burnscape {

/// A ZoneSeason is one synthetic season of one zone.
struct ZoneSeason {
  /// For each day, the number of classes that its index reaches. No fire spreads on a day that reaches none.
  std::array<std::uint8_t, days_in_season> classes_reached{};
  std::vector<std::int16_t> start_days;  ///< The day of each large fire, in order.
};

/// A Climate draws synthetic seasons for all of a case's zones. A draw depends only on the records, the seed
/// and the season's number, so any rank or thread may make it. A `zone` here is an index into `zones()`.
class Climate {
 public:
  Climate(std::vector<ZoneClimate> zones, std::uint64_t seed);

  [[nodiscard]] const std::vector<ZoneClimate>& zones() const { return zones_; }
  [[nodiscard]] int zone_count() const { return static_cast<int>(zones_.size()); }

  [[nodiscard]] SeasonSeries draw_index(int zone, std::int64_t season) const;
  [[nodiscard]] ZoneSeason draw_season(int zone, std::int64_t season) const;
  /// Returns the weather of the fire with a place in `drawn.start_days`. The zone must have winds.
  [[nodiscard]] FireCourse course_of(int zone, std::int64_t season, const ZoneSeason& drawn, int fire,
                                     const Containment& containment) const;
  /// Returns the stream of a zone's draws in one season, for one purpose.
  [[nodiscard]] CounterRng stream_for(std::string_view purpose, int zone, std::int64_t season) const;

  /// A fire's id is (season x zones + zone) x `ids_per_zone` + its place in the zone's season. This is a
  /// power of ten that no season's fires can reach.
  [[nodiscard]] std::int64_t ids_per_zone() const { return ids_per_zone_; }
  [[nodiscard]] std::int64_t ids_per_season() const { return ids_per_zone_ * zone_count(); }
  [[nodiscard]] std::int64_t id_of(int zone, std::int64_t season, int fire) const {
    return season * ids_per_season() + zone * ids_per_zone_ + fire;
  }

  /// Visits every weather in which a fire could spread.
  void for_each_weather(const std::function<void(const Conditions&)>& visit) const;
  /// Returns the first zone's highest class, in its prevailing wind.
  [[nodiscard]] Conditions typical_weather() const;
  /// Returns a digest of the records.
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  std::vector<ZoneClimate> zones_;
  std::uint64_t seed_;
  std::vector<std::vector<double>> mixing_;
  std::int64_t ids_per_zone_ = 1000;
};

}  // namespace burnscape
