#include "model/spread_days.hpp"

#include "base/errors.hpp"
#include "base/hash.hpp"

namespace burnscape {
namespace {

using RunningWeights = std::vector<std::pair<double, double>>;

void add_weight(RunningWeights& sums, double weight, double value) {
  if (weight > 0) sums.emplace_back((sums.empty() ? 0 : sums.back().first) + weight, value);
}

RunningWeights weights_for(const FrequencyTable& table, int season, int zone) {
  RunningWeights sums;
  for (const Frequency& row : table.rows)
    add_weight(sums, row.holds_for(season, zone) ? row.weight : 0, row.value);
  return sums;
}

double drawn_from(const RunningWeights& sums, double fraction) {
  return std::upper_bound(sums.begin(), sums.end() - 1, std::pair(fraction * sums.back().first, HUGE_VAL))
      ->second;
}

}  // namespace

std::set<int> SpreadDays::zones() const {
  std::set<int> found;
  const auto add = [&](const auto& rows) {
    for (const Stratum& row : rows) {
      if (row.zone) found.insert(*row.zone);
    }
  };
  add(weather);
  for (const FrequencyTable* table : {&seasons, &spread_days, &burn_hours}) add(table->rows);
  return found;
}

int SpreadDays::most_days() const {
  return static_cast<int>(std::ranges::max(spread_days.rows, {}, &Frequency::value).value);
}

std::uint64_t SpreadDays::fingerprint() const {
  Digest digest;
  const auto add = [&](const Stratum& row) -> Digest& {
    return digest.add(row.season.value_or(-1)).add(row.zone.value_or(other_zones));
  };
  for (const WeatherDay& day : weather)
    add(day)
        .add(day.weather.wind_speed_ms)
        .add(day.weather.wind_from_deg)
        .add_bytes(std::as_bytes(std::span(&day.weather.codes, 1)));
  for (const FrequencyTable* table : {&seasons, &spread_days, &burn_hours}) {
    for (const Frequency& row : table->rows) add(row).add(row.value).add(row.weight);
  }
  for (const std::string& name : season_names) digest.add_text(name);
  return digest.value();
}

DayDraws::DayDraws(const SpreadDays& days, std::uint64_t seed) : days_(days), seed_(seed) {
  const std::set<int> zones = days.zones();
  for (const int zone : zones.empty() ? std::set{0} : zones) zones_[zone] = zone_of(zone);
  // A misspelt season would otherwise lose its rows without a word.
  for (int season = 0; season < std::ssize(days.season_names) && !days.seasons.rows.empty(); ++season) {
    if (std::ranges::none_of(days.seasons.rows,
                             [&](const Frequency& row) { return row.season.value_or(season) == season; }))
      throw InputError(concat(
          days.file.setting, ": the season '", days.season_names[season],
          "' is not among history.seasons; correct its name, or give it a weight there, which may be 0"));
  }
}

DayDraws::Zone DayDraws::zone_of(int zone) const {
  Zone own;
  const auto refuse = [&](const std::string& table, const std::string& season) {
    throw InputError(concat(days_.file.setting, ": ", table, " has no row with any weight for", season,
                            days_.zones().empty() ? "" : concat(" zone ", zone), "; add one"));
  };
  for (int season = 0; season < std::max<int>(1, static_cast<int>(days_.season_names.size())); ++season) {
    Choices& choices = own.by_season.emplace_back(Choices{
        {}, weights_for(days_.spread_days, season, zone), weights_for(days_.burn_hours, season, zone)});
    for (const WeatherDay& day : days_.weather) {
      if (day.holds_for(season, zone)) choices.weather.push_back(&day.weather);
    }
    const RunningWeights stated = weights_for(days_.seasons, season, zone);
    const double stated_weight = stated.empty() ? 0 : stated.back().first;
    const double weight =
        days_.seasons.rows.empty() ? static_cast<double>(choices.weather.size()) : stated_weight;
    add_weight(own.seasons, weight, season);
    if (weight == 0) continue;
    const std::string name = days_.season_names.empty() ? "" : " season " + days_.season_names[season];
    if (choices.weather.empty()) refuse(days_.file.path, name);
    if (choices.spread_days.empty()) refuse("spread_days", name);
    if (choices.burn_hours.empty()) refuse("burn_hours", name);
  }
  if (own.seasons.empty()) refuse(days_.seasons.rows.empty() ? days_.file.path : "seasons", "");
  return own;
}

FireCourse DayDraws::course_of(std::int64_t fire, int zone) const {
  const CounterRng stream = CounterRng().add(seed_).add_text("spread days").add(fire);
  const auto fraction = [&](int purpose, int day = 0) {
    return CounterRng(stream).add(purpose).add(day).fraction();
  };
  const Zone& own = zones_.at(zone);
  FireCourse course{.zone = zone,
                    .start_day = static_cast<int>(drawn_from(own.seasons, fraction(0))),
                    .ending = FireEnding::contained};
  const Choices& choices = own.by_season[course.start_day];
  const auto count = static_cast<int>(drawn_from(choices.spread_days, fraction(1)));
  const auto rows = static_cast<double>(choices.weather.size());
  for (int day = 0; day < count; ++day) {
    const auto row = static_cast<std::size_t>(days_.in_sequence ? std::fmod(fraction(2) * rows + day, rows)
                                                                : fraction(2, day) * rows);
    const double begin_s = day * units::day;
    course.periods.push_back({begin_s,
                              begin_s + units::hour * drawn_from(choices.burn_hours, fraction(3, day)),
                              *choices.weather[row]});
  }
  return course;
}

}  // namespace burnscape
