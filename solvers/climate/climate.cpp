#include "solvers/climate/climate.hpp"

#include <numbers>
#include <set>

namespace burnscape {
namespace {

/// Returns a draw of mean 0 and variance 1: the sum of four uniform ones, from one random word. It is nearly
/// normal, and an anomaly, which sums many, more so. A nation's season takes millions, so it must be cheap.
double bell_draw(std::uint64_t word) {
  constexpr double half = 0x8000 - 0.5;
  const auto sum =
      static_cast<double>((word & 0xffff) + (word >> 16 & 0xffff) + (word >> 32 & 0xffff) + (word >> 48));
  return (sum - 4 * half) * (std::numbers::sqrt3 / 0x10000);
}

}  // namespace

Climate::Climate(std::vector<ZoneClimate> zones, std::uint64_t seed) : zones_(std::move(zones)), seed_(seed) {
  std::vector<const IndexModel*> models;
  for (const ZoneClimate& zone : zones_) {
    models.push_back(&zone.index);
    const std::int64_t most_in_a_day = zone.occurrence ? zone.occurrence->fires_by_day.back() : 0;
    while (ids_per_zone_ <= most_in_a_day * days_in_season) ids_per_zone_ *= 10;
  }
  mixing_ = shock_mixing(models);
}

CounterRng Climate::stream_for(std::string_view purpose, int zone, std::int64_t season) const {
  return CounterRng().add(seed_).add_text(purpose).add(zones_[zone].zone).add(season);
}

SeasonSeries Climate::draw_index(int zone, std::int64_t season) const {
  IndexModel::Shocks shocks{};
  for (int source = 0; source <= zone; ++source) {
    const double weight = mixing_[zone][source];
    if (weight == 0) continue;
    const CounterRng stream = stream_for("shock", source, season);
    for (std::size_t day = 0; day < shocks.size(); ++day)
      shocks[day] += weight * bell_draw(CounterRng(stream).add(day).value());
  }
  return zones_[zone].index.season_from(shocks);
}

ZoneSeason Climate::draw_season(int zone, std::int64_t season) const {
  const ZoneClimate& own = zones_[zone];
  const SeasonSeries index = draw_index(zone, season);
  const CounterRng stream = stream_for("start", zone, season);
  ZoneSeason drawn;
  for (int day = 0; day < days_in_season; ++day) {
    if (!own.index.covers(day)) continue;
    drawn.classes_reached[day] = static_cast<std::uint8_t>(
        std::ranges::upper_bound(own.classes, index[day], {}, &BurnClass::lowest_index) -
        own.classes.begin());
    CounterRng draw = CounterRng(stream).add(day);
    if (!own.occurrence || draw.fraction() >= own.occurrence->chance_at(index[day])) continue;
    const std::vector<int>& counts = own.occurrence->fires_by_day;
    drawn.start_days.insert(drawn.start_days.end(), counts[draw.add(0).value() % counts.size()],
                            static_cast<std::int16_t>(day));
  }
  return drawn;
}

FireCourse Climate::course_of(int zone, std::int64_t season, const ZoneSeason& drawn, int fire,
                              const Containment& containment) const {
  const ZoneClimate& own = zones_[zone];
  const CounterRng winds = stream_for("wind", zone, season);
  const CounterRng crews = stream_for("containment", zone, season).add(fire);
  const auto weather_on = [&](int day, const BurnClass& burning) {
    const std::vector<WindShare>& table = own.winds[date_of(day).month - 1];
    return ZoneClimate::weather_of(
        burning, *std::ranges::upper_bound(table.begin(), table.end() - 1,
                                           CounterRng(winds).add(day).fraction(), {}, &WindShare::weight));
  };
  FireCourse course{static_cast<std::int32_t>(season), own.zone, drawn.start_days[fire]};
  for (int day = course.start_day, quiet_days = 0; day < days_in_season; ++day) {
    const int reached = drawn.classes_reached[day];
    quiet_days = reached > 0 ? 0 : quiet_days + 1;
    if (reached > 0) {
      const BurnClass& burning = own.classes[reached - 1];
      const double begin_s = (day - course.start_day) * units::day;
      course.periods.push_back(
          {begin_s, begin_s + burning.burn_s, weather_on(day, burning), burning.spot_probability});
    }
    const double drawn_by_crews = CounterRng(crews).add(day).fraction();
    if (reached > 0 && drawn_by_crews < containment.after_spread)
      course.held_after = std::min(course.held_after, course.periods.size() - 1);
    const bool is_contained = reached == 0 && drawn_by_crews < containment.probability;
    if (!is_contained && quiet_days < containment.quiet_days) continue;
    course.ending = is_contained ? FireEnding::contained : FireEnding::quiet_days;
    break;
  }
  if (course.periods.empty())
    course.periods.push_back({0, 0, weather_on(course.start_day, own.classes.front()), 0});
  return course;
}

void Climate::for_each_weather(const std::function<void(const Conditions&)>& visit) const {
  for (const ZoneClimate& zone : zones_) {
    std::set<std::pair<double, double>> seen;
    for (const WindShare& wind : zone.record.winds) {
      if (wind.weight <= 0 || !seen.emplace(wind.speed_ms, wind.from_deg).second) continue;
      for (const BurnClass& burning : zone.classes) visit(ZoneClimate::weather_of(burning, wind));
    }
  }
}

Conditions Climate::typical_weather() const {
  const ZoneClimate& zone = zones_.front();
  return ZoneClimate::weather_of(zone.classes.back(),
                                 std::ranges::max(zone.record.winds, {}, [](const WindShare& wind) {
                                   return std::pair(wind.weight * wind.speed_ms, wind.weight);
                                 }));
}

std::uint64_t Climate::fingerprint() const {
  Digest digest;
  const auto add_moisture = [&](const Moisture& moisture) {
    for (const auto member : moisture_members) digest.add(moisture.*member);
  };
  for (const ZoneClimate& zone : zones_) {
    const ZoneRecord& record = zone.record;
    digest.add(zone.zone).add(record.fire_years.begin).add(record.fire_years.end);
    for (const DangerDay& day : record.days) digest.add(day.date).add(day.index);
    for (const WindShare& wind : record.winds)
      digest.add(wind.month).add(wind.weight).add(wind.speed_ms).add(wind.from_deg);
    for (const PastFire& fire : record.large_fires) digest.add(fire.date).add(fire.area_ha);
    for (const BurnClass& burning : zone.classes) {
      digest.add(burning.lowest_index);
      add_moisture(burning.fuels.moisture);
      if (burning.fuels.moisture_table == nullptr) continue;
      for (const auto& [model, moisture] : *burning.fuels.moisture_table) {
        digest.add(model);
        add_moisture(moisture);
      }
    }
  }
  return digest.value();
}

}  // namespace burnscape
