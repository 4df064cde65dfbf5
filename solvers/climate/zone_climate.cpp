#include "solvers/climate/zone_climate.hpp"

namespace burnscape {
namespace {

/// NFDRS gives cured herbs the moisture of dead fuel. The spread model's herbs are wholly cured at this one.
constexpr double cured_herb = 0.3;

std::vector<WindShare> cumulative_winds(std::span<const WindShare> table, int month) {
  const auto has_month = [&](int wanted) {
    return std::ranges::any_of(
        table, [&](const WindShare& wind) { return wind.month == wanted && wind.weight > 0; });
  };
  const int chosen = has_month(month) ? month : 0;
  const bool pools_all = !has_month(chosen);
  std::vector<WindShare> winds;
  double total = 0;
  for (const WindShare& wind : table) {
    if (wind.weight > 0 && (pools_all || wind.month == chosen))
      winds.emplace_back(wind).weight = total += wind.weight;
  }
  for (WindShare& wind : winds) wind.weight /= total;
  return winds;
}

}  // namespace

ZoneClimate::ZoneClimate(int code, const RecordSettings& settings, ZoneRecord read, double spot_probability)
    : zone(code),
      large_fire_m2(settings.large_fire_m2),
      record(std::move(read)),
      index(record.days),
      occurrence(fit_occurrence(record)) {
  std::ranges::transform(record.days, std::back_inserter(sorted_indices_), &DangerDay::index);
  std::ranges::sort(sorted_indices_);
  for (const DangerClass& stated : settings.classes) {
    BurnClass& burning = classes.emplace_back(BurnClass{index_at(stated.percentile), stated.burn_s,
                                                        stated.spot_probability.value_or(spot_probability)});
    if (stated.moisture.empty()) {
      burning.fuels.moisture = moisture_at(stated.percentile);
    } else {
      burning.fuels.moisture_table =
          moisture_tables_.emplace_back(std::make_shared<const MoistureTable>(stated.moisture)).get();
    }
  }
  for (int month = 1; month <= 12; ++month) winds[month - 1] = cumulative_winds(record.winds, month);
}

double ZoneClimate::index_at(double percentile) const {
  const bool is_tabled = !record.percentiles.empty();
  const auto last = static_cast<double>((is_tabled ? record.percentiles.size() : sorted_indices_.size()) - 1);
  const double place = std::clamp(is_tabled ? percentile - 1 : percentile / 100 * last, 0.0, last);
  const auto at = [&](double rank) {
    const auto row = static_cast<std::size_t>(rank);
    return is_tabled ? record.percentiles[row].index : sorted_indices_[row];
  };
  return at(std::floor(place)) + (place - std::floor(place)) * (at(std::ceil(place)) - at(std::floor(place)));
}

Moisture ZoneClimate::moisture_at(double percentile) const {
  constexpr double reach = 2;
  std::vector<DangerDay> near;
  if (record.percentiles.empty()) {
    // The days on either side of the bounds count too, so that even a short record has some.
    const auto last = static_cast<double>(sorted_indices_.size() - 1);
    const auto bound = [&](double rank) {
      return sorted_indices_[static_cast<std::size_t>(std::clamp(rank, 0.0, last))];
    };
    const double lowest = bound(std::floor((percentile - reach) / 100 * last));
    const double highest = bound(std::ceil((percentile + reach) / 100 * last));
    std::ranges::copy_if(record.days, std::back_inserter(near),
                         [&](const DangerDay& day) { return day.index >= lowest && day.index <= highest; });
  } else {
    near = {record.percentiles[std::max(1L, std::lround(percentile)) - 1]};
  }
  if (near.front().moisture == inherited_moisture) return inherited_moisture;
  Moisture mean;
  for (DangerDay& day : near) {
    day.moisture.live_herb = std::max(day.moisture.live_herb, cured_herb);
    for (const auto member : moisture_members)
      mean.*member += day.moisture.*member / static_cast<double>(near.size());
  }
  return mean;
}

Conditions ZoneClimate::weather_of(const BurnClass& burning, const WindShare& wind) {
  Conditions weather = burning.fuels;
  weather.wind_speed_ms = wind.speed_ms;
  weather.wind_from_deg = wind.from_deg;
  return weather;
}

}  // namespace burnscape
