#include "io/weather/conditioning_spells.hpp"

#include "io/tables/text_file.hpp"
#include "io/weather/observations.hpp"

namespace burnscape {
namespace {

constexpr double stick_memory_s = 30 * units::day;
/// After so long without a row, a stream is taken to begin again, as a record of several summers does.
constexpr double break_s = 3 * units::day;
/// Before this, the 100 h fuels are still nearer to their starting moisture than to the weather's.
constexpr double ample_conditioning_s = 3 * units::day;

class SpellPlanner {
 public:
  SpellPlanner(const Weather& weather, Observer& observer) : weather_(weather), observer_(observer) {
    for (std::size_t row = 0; row < stream_.rows.size(); ++row) {
      if (row == 0 || length_of(row - 1) > break_s) beginnings_s_.push_back(stream_.timestamps_s[row]);
    }
  }

  std::vector<ConditioningSpell> plan(std::span<const double> times_s) {
    std::vector<ConditioningSpell> spells;
    for (const double time_s : times_s) {
      const double begin_s = begin_for(time_s);
      if (spells.empty() || begin_s > spells.back().times_s.back()) {
        require_enough(begin_s, time_s);
        spells.push_back({begin_s});
      }
      spells.back().times_s.push_back(time_s);
    }
    for (ConditioningSpell& spell : spells) {
      require_no_gap(spell.begin_s, spell.times_s.back());
      const auto pairs = static_cast<int>((spell.times_s.back() - spell.begin_s) / (2 * units::hour)) + 1;
      for (int hour = 0; hour < 2 * pairs; ++hour)
        spell.hours.push_back(hour_from(spell.begin_s + hour * units::hour));
    }
    if (lacks_rain_)
      observer_.warn(stream_.file.path + " has hours that state no rain, and they are taken to be dry");
    if (lacks_cloud_ && weather_.cloud_cover == 0)
      observer_.warn(stream_.file.path +
                     " has hours that state no cloud cover, and they are taken to be clear; "
                     "weather.cloud_cover sets another");
    return spells;
  }

 private:
  [[nodiscard]] double length_of(std::size_t row) const {
    return (row + 1 < stream_.rows.size() ? stream_.timestamps_s[row + 1] : stream_.end_s()) -
           stream_.timestamps_s[row];
  }

  [[nodiscard]] double begin_for(double time_s) const {
    const double resumed_s = *(std::upper_bound(beginnings_s_.begin() + 1, beginnings_s_.end(), time_s) - 1);
    const double earliest_s = std::max(resumed_s, weather_.conditioning.start_s.value_or(resumed_s));
    return earliest_s +
           units::hour * std::max(0.0, std::floor((time_s - stick_memory_s - earliest_s) / units::hour));
  }

  void require_enough(double begin_s, double time_s) {
    const int line = stream_.lines[stream_.row_at(begin_s)];
    // A case that names the sticks' start says that its moistures hold then.
    const bool is_stated = weather_.conditioning.start_s == begin_s;
    if (time_s < begin_s + (is_stated ? 0 : shortest_conditioning_s))
      throw FileError(
          stream_.file,
          ":{}: the weather begins at {}, too late to condition the fuels for {}; add some days of earlier "
          "rows, or start later{}",
          line, format_timestamp(begin_s), format_timestamp(time_s),
          time_s < begin_s
              ? ""
              : fmt::format(". If weather.moisture holds at that time, write `conditioning: {{start: {}}}`",
                            format_timestamp(begin_s)));
    if (time_s > stream_.end_s())
      throw FileError(stream_.file,
                      ":{}: the weather ends at {}, before the fuels are conditioned at {}; add later rows",
                      stream_.lines.back(), format_timestamp(stream_.end_s()), format_timestamp(time_s));
    if (!is_stated && time_s < begin_s + ample_conditioning_s && !std::exchange(is_short_, true))
      observer_.warn(
          fmt::format("{}:{}: the fuels are conditioned for only {:.0f} h, so weather.moisture still "
                      "matters; three days or more is better",
                      stream_.file.path, line, (time_s - begin_s) / units::hour));
  }

  void require_no_gap(double begin_s, double end_s) const {
    for (const Timetable::Gap& gap : stream_.air_gaps) {
      if (gap.end_s > begin_s && gap.begin_s < end_s)
        throw FileError(
            stream_.file,
            ":{}: {} has been missing for over six hours at {}, while the fuels are conditioned; fill it in",
            gap.line, gap.quantity, format_timestamp(gap.begin_s));
    }
    for (int row = stream_.row_at(begin_s); row <= stream_.row_at(end_s); ++row) {
      if (std::min(length_of(row), end_s - stream_.timestamps_s[row]) > longest_bridge_s)
        throw FileError(
            stream_.file,
            ":{}: no row follows {} for over six hours, while the fuels are conditioned; fill the gap in",
            stream_.lines[row], format_timestamp(stream_.timestamps_s[row]));
    }
  }

  /// A row holds until the next, and its rain falls evenly over that time. The last row holds for ever.
  StationHour hour_from(double begin_s) {
    StationHour mean;
    const double end_s = begin_s + units::hour;
    for (std::size_t row = stream_.row_at(begin_s); begin_s < end_s; ++row) {
      const double until_s =
          row + 1 < stream_.rows.size() ? std::min(end_s, stream_.timestamps_s[row + 1]) : end_s;
      const double share = (until_s - begin_s) / units::hour;
      const StreamRow& own = stream_.rows[row];
      mean.temperature_c += share * own.air.temperature_c.value_or(0);
      mean.humidity += share * own.air.humidity_pct.value_or(0) * units::percent;
      mean.cloud_cover += share * own.cloud_cover.value_or(weather_.cloud_cover);
      mean.rain_cm += (until_s - begin_s) / length_of(row) * own.rain_cm.value_or(0);
      lacks_rain_ = lacks_rain_ || !own.rain_cm;
      lacks_cloud_ = lacks_cloud_ || !own.cloud_cover;
      begin_s = until_s;
    }
    return mean;
  }

  const Weather& weather_;
  Observer& observer_;
  const WeatherStream& stream_ = weather_.conditioning_stream();
  std::vector<double> beginnings_s_;  ///< The times of the first row, and of each that follows a break.
  bool is_short_ = false;
  bool lacks_rain_ = false;
  bool lacks_cloud_ = false;
};

}  // namespace

std::vector<ConditioningSpell> conditioning_spells(const Weather& weather, std::span<const double> times_s,
                                                   Observer& observer) {
  return SpellPlanner(weather, observer).plan(times_s);
}

}  // namespace burnscape
