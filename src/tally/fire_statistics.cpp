#include "tally/fire_statistics.hpp"

#include "base/hash.hpp"

namespace burnscape {
namespace {

constexpr double classes_per_doubling = 8;

FireTotals sum_of(const FireTotals& one, const FireTotals& other) {
  return {one.fires + other.fires,
          one.weight + other.weight,
          one.burned_cells + other.burned_cells,
          one.spread + other.spread,
          one.reached_edge + other.reached_edge,
          one.spot_fires + other.spot_fires,
          std::max(one.largest_cells, other.largest_cells)};
}

}  // namespace

void FireStatistics::add(const FireRecord& fire, std::uint64_t weight, std::int64_t sampled) {
  totals_ = sum_of(totals_, {1, weight, fire.cells, fire.cells > 1 ? 1 : 0, fire.reached_edge,
                             fire.spot_fires, fire.cells});
  const auto cells = static_cast<double>(fire.cells);
  const auto share = static_cast<double>(weight);
  weight_by_size_[static_cast<int>(std::ceil(classes_per_doubling * std::log2(std::max(cells, 1.0))))] +=
      share;
  parts_[Digest().add(sampled).value() % parts_.size()].add({1, share, share * cells});
}

void FireStatistics::add(const SeasonTotal& season) {
  fires_per_season_.add(static_cast<double>(season.fires));
  cells_per_season_.add(static_cast<double>(season.cells));
}

void FireStatistics::add(const FireStatistics& other) {
  totals_ = sum_of(totals_, other.totals_);
  fires_per_season_.add(other.fires_per_season_);
  cells_per_season_.add(other.cells_per_season_);
  std::ranges::transform(weight_by_size_, other.weight_by_size_, weight_by_size_.begin(), std::plus<>());
  for (std::size_t part = 0; part < parts_.size(); ++part) parts_[part].add(other.parts_[part]);
}

std::vector<Vec2> FireStatistics::size_curve() const {
  std::vector<Vec2> points;
  double below = 0;
  for (double size_class = 0; const double weight : weight_by_size_) {
    if (weight > 0)
      points.push_back({std::exp2(size_class / classes_per_doubling),
                        (below += weight) / static_cast<double>(totals_.weight)});
    ++size_class;
  }
  return points;
}

std::vector<Vec2> FireStatistics::running_mean() const {
  std::vector<Vec2> points;
  Part sum;
  for (const Part& part : parts_) {
    sum.add(part);
    if (part.fires > 0) points.push_back({sum.fires, sum.weighted_cells / sum.weight});
  }
  return points;
}

}  // namespace burnscape
