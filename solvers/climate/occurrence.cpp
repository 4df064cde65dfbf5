#include "solvers/climate/occurrence.hpp"

#include <map>

namespace burnscape {
namespace {

/// This penalty on the standardised coefficients keeps them finite if the index alone separates the days with
/// fires from those without. It moves an ordinary fit in the fifth digit.
constexpr double ridge = 1e-5;
constexpr int newton_steps = 200;
/// A year with a smaller share of the fullest year's days would understate a season's fires.
constexpr double min_share_of_days = 0.8;

struct FitDay {
  double index = 0;
  bool has_fire = false;
};

/// Sets `a` and `b` by Newton's method on the log-likelihood.
void fit_logistic(std::span<const FitDay> days, Occurrence& fit) {
  Moments indices;
  for (const FitDay& day : days) indices.add(day.index);
  const double scale = indices.variance() > 1e-9 ? 1 / std::sqrt(indices.variance()) : 0;
  Vec2 standardised;
  for (int step = 0; step < newton_steps; ++step) {
    fit.b = standardised.y * scale;
    fit.a = standardised.x - fit.b * indices.mean();
    Vec2 gradient = -ridge * standardised;
    Moments curvature{ridge, 0, ridge};
    for (const FitDay& day : days) {
      const double x = (day.index - indices.mean()) * scale;
      const double chance = fit.chance_at(day.index);
      const double weight = chance * (1 - chance);
      gradient = gradient + ((day.has_fire ? 1 : 0) - chance) * Vec2{1, x};
      curvature.add({weight, weight * x, weight * x * x});
    }
    const Vec2 change = 1 / (curvature.count * curvature.squares - curvature.sum * curvature.sum) *
                        Vec2{curvature.squares * gradient.x - curvature.sum * gradient.y,
                             curvature.count * gradient.y - curvature.sum * gradient.x};
    if (length(change) < 1e-10) return;
    // A full step from far away could overshoot.
    standardised = standardised + std::min(1.0, 2 / length(change)) * change;
  }
}

struct PastYear {
  int days = 0;
  int fires = 0;
  double hectares = 0;
};

}  // namespace

std::optional<Occurrence> fit_occurrence(const ZoneRecord& record) {
  Occurrence fit;
  std::map<int, PastYear> years;
  std::map<int, int> fires_by_date;
  for (const DangerDay& day : record.days) {
    if (const int year = date_of(day.date).year; record.fire_years.contains(year)) ++years[year].days;
  }
  for (const PastFire& fire : record.large_fires) {
    const auto year = years.find(date_of(fire.date).year);
    if (year == years.end()) continue;
    if (!std::ranges::binary_search(record.days, fire.date, {}, &DangerDay::date)) {
      ++fit.fires_in_gaps;
      continue;
    }
    ++fires_by_date[fire.date];
    ++year->second.fires;
    year->second.hectares += fire.area_ha;
    fit.sizes_ha.push_back(fire.area_ha);
  }
  if (fires_by_date.empty()) return std::nullopt;
  for (const auto& [date, fires] : fires_by_date) fit.fires_by_day.push_back(fires);
  std::ranges::sort(fit.fires_by_day);
  std::ranges::sort(fit.sizes_ha);

  fit.years = {years.begin()->first, years.rbegin()->first + 1};
  int most_days = 0;
  for (const auto& [number, year] : years) most_days = std::max(most_days, year.days);
  for (const auto& [number, year] : years) {
    if (year.days < min_share_of_days * most_days) continue;
    fit.fires_per_season.add(fit.fires_by_year.emplace_back(year.fires));
    fit.hectares_per_season.add(year.hectares);
  }
  std::vector<FitDay> days;
  for (const DangerDay& day : record.days) {
    if (fit.years.contains(date_of(day.date).year))
      days.push_back({day.index, fires_by_date.contains(day.date)});
  }
  fit_logistic(days, fit);
  return fit;
}

}  // namespace burnscape
