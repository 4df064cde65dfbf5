#include "analysis/containment_fit.hpp"

#include <algorithm>
#include <optional>

#include "analysis/size_threshold.hpp"
#include "base/math.hpp"

namespace burnscape {
namespace {

std::span<const Vec2> fires_above(std::span<const Vec2> sample, double min_ha) {
  return {std::ranges::lower_bound(sample, least_size_for(min_ha), {}, &Vec2::x), sample.end()};
}

/// Returns the fires of a season, and their hectares.
Vec2 season_of(std::span<const Vec2> sample) {
  Vec2 sums;
  for (const Vec2 fire : sample) sums = sums + fire.y * Vec2{1, fire.x};
  return sums;
}

/// Both curves are steps, so they are farthest apart at a step of the first, or just before one.
double distance_between(std::span<const Vec2> first, std::span<const Vec2> second) {
  const auto share_before = [&](auto end) { return end == second.begin() ? 0 : std::prev(end)->y; };
  double distance = 0;
  for (double below = 0; const Vec2 step : first) {
    const auto equal = std::ranges::equal_range(second, step.x, {}, &Vec2::x);
    distance = std::max({distance, std::fabs(below - share_before(equal.begin())),
                         std::fabs(step.y - share_before(equal.end()))});
    below = step.y;
  }
  return distance;
}

/// An Ending is a size at which a fire stays if it lives until one of its days of spread, but not until the
/// next.
struct Ending {
  double size_ha = 0;
  int spread_days = 0;  ///< This and `quiet_days` count the days before that day.
  int quiet_days = 0;
  std::optional<int> quiet_days_to_grow;  ///< The quiet days before the next, if there is one.
  bool was_large = false;  ///< These say whether it could be held before that day, and after it.
  bool is_large = false;
};

/// Returns the powers of a chance, for up to a year of days.
std::vector<double> powers_of(double chance) {
  std::vector<double> powers{1};
  while (powers.size() < 400) powers.push_back(powers.back() * chance);
  return powers;
}

/// Returns every way in which the fires can end, in order of size.
std::vector<Ending> endings_of(std::span<const FireGrowth> fires) {
  std::vector<Ending> endings;
  for (const FireGrowth& fire : fires) {
    for (int spread_days = 0; const FireGrowth::Day& day : fire.days) {
      if (spread_days > 0) endings.back().quiet_days_to_grow = day.quiet_days_before;
      const bool was_large = spread_days > 0 && endings.back().is_large;
      endings.push_back({day.size_ha,
                         spread_days++,
                         day.quiet_days_before,
                         {},
                         was_large,
                         day.size_ha >= least_size_for(fire.large_ha)});
    }
  }
  std::ranges::sort(endings, {}, [](const Ending& one) {
    return std::tie(one.size_ha, one.spread_days, one.quiet_days, one.quiet_days_to_grow, one.was_large,
                    one.is_large);
  });
  return endings;
}

}  // namespace

std::vector<Vec2> size_curve_above(std::span<const Vec2> sample, double min_ha) {
  const std::span<const Vec2> large = fires_above(sample, min_ha);
  const double total = season_of(large).x;
  std::vector<Vec2> curve;
  for (double sum = 0; const Vec2 fire : large) {
    if (fire.y <= 0) continue;
    if (curve.empty() || curve.back().x < fire.x) curve.push_back(fire);
    curve.back().y = (sum += fire.y) / total;
  }
  return curve;
}

double SizeMatch::misfit() const { return distance + 0.5 * std::fabs(math::log(std::max(area_ratio, 1e-6))); }

SizeMatch fit_containment(std::span<const FireGrowth> fires, double burned_after_spread,
                          double fires_per_season, const SizeSample& record, double min_ha) {
  const std::vector<Ending> endings = endings_of(fires);
  const std::vector<Vec2> wanted = size_curve_above(record, min_ha);
  const double wanted_ha = season_of(fires_above(record, min_ha)).y;

  const auto match_at = [&](double probability, double after_spread) {
    const std::vector<double> quiet = powers_of(1 - probability);
    const std::vector<double> spread = powers_of((1 - after_spread) / (1 - burned_after_spread));
    SizeSample sample;
    for (const Ending& one : endings) {
      const double grows = one.quiet_days_to_grow ? quiet[*one.quiet_days_to_grow] *
                                                        spread[one.is_large ? one.spread_days + 1 : 0]
                                                  : 0;
      sample.push_back(
          {one.size_ha, (quiet[one.quiet_days] * spread[one.was_large ? one.spread_days : 0] - grows) *
                            fires_per_season / static_cast<double>(fires.size())});
    }
    const Vec2 season = season_of(fires_above(sample, min_ha));
    SizeMatch match{probability,
                    after_spread,
                    1,
                    season.x,
                    season.y,
                    season.y / wanted_ha,
                    size_curve_above(sample, min_ha)};
    if (!match.curve.empty()) match.distance = distance_between(wanted, match.curve);
    return match;
  };
  SizeMatch best = match_at(0, burned_after_spread);
  // Sizes depend far more on the second chance than on the first, so it has the finer steps.
  constexpr int fine_steps = 200;
  for (const double probability : {0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0}) {
    for (int step = static_cast<int>(std::ceil(burned_after_spread * fine_steps)); step <= fine_steps;
         ++step) {
      SizeMatch match = match_at(probability, static_cast<double>(step) / fine_steps);
      if (match.misfit() < best.misfit()) best = std::move(match);
    }
  }
  return best;
}

}  // namespace burnscape
