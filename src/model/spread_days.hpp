#pragma once

#include <set>

#include "model/fire_course.hpp"

/// Burn-P3 gives each fire a season, such as spring, and a number of days of spread. Each of those days has
/// its hours of burning and a row of a list of fire weather.
namespace burnscape {

/// A Stratum says for which fires a row of a table holds. What it leaves out holds for all.
struct Stratum {
  std::optional<int> season;  ///< An index into `SpreadDays::season_names`.
  std::optional<int> zone;

  [[nodiscard]] bool holds_for(int its_season, int its_zone) const {
    return season.value_or(its_season) == its_season && zone.value_or(its_zone) == its_zone;
  }
};

/// A Frequency is one row of a distribution.
struct Frequency : Stratum {
  double value = 0;
  double weight = 0;
};

/// A FrequencyTable is a distribution, from a file or from the case itself.
struct FrequencyTable {
  std::optional<InputFile> file;
  std::vector<Frequency> rows;
};

struct WeatherDay : Stratum {
  Conditions weather;
};

/// SpreadDays are the case's tables.
struct SpreadDays {
  InputFile file;
  std::vector<WeatherDay> weather;
  std::vector<std::string> season_names;  ///< In lower case. There are none if no table has seasons.
  FrequencyTable seasons;                 ///< It has no rows if seasons are as likely as their days are many.
  FrequencyTable spread_days;
  FrequencyTable burn_hours;
  bool in_sequence = false;  ///< A fire takes consecutive rows of weather.

  /// Returns the zones that any table names.
  [[nodiscard]] std::set<int> zones() const;
  [[nodiscard]] int most_days() const;
  [[nodiscard]] std::uint64_t fingerprint() const;
};

/// A DayDraws draws each fire's days from the tables, which must outlive it.
class DayDraws {
 public:
  /// Throws an InputError if some fire would find no row in a table.
  DayDraws(const SpreadDays& days, std::uint64_t seed);

  /// The course depends only on the seed, the fire's id and its zone. Its `start_day` is the number of its
  /// season.
  [[nodiscard]] FireCourse course_of(std::int64_t fire, int zone) const;

 private:
  /// A Cumulative pairs each running sum of weights with a value.
  using Cumulative = std::vector<std::pair<double, double>>;
  struct Choices {
    std::vector<const Conditions*> weather;
    Cumulative spread_days;
    Cumulative burn_hours;
  };
  struct Zone {
    Cumulative seasons;
    std::vector<Choices> by_season;
  };

  [[nodiscard]] Zone zone_of(int zone) const;

  const SpreadDays& days_;
  std::uint64_t seed_;
  std::map<int, Zone> zones_;
};

}  // namespace burnscape
