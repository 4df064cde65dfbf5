#include "tally/fire_statistics.hpp"

#include "base/hash.hpp"

namespace burnscape {
namespace {

constexpr double classes_per_doubling = 8;

}  // namespace

void FireStatistics::add(const FireRecord& fire, std::uint64_t weight) {
  ++totals_.fires;
  totals_.weight += weight;
  totals_.burned_cells += fire.cells;
  totals_.spread += fire.cells > 1 ? 1 : 0;
  totals_.reached_edge += fire.reached_edge;
  totals_.spot_fires += fire.spot_fires;
  totals_.largest_cells = std::max(totals_.largest_cells, fire.cells);
  const auto cells = static_cast<double>(fire.cells);
  const auto share = static_cast<double>(weight);
  weight_by_size_[static_cast<int>(std::ceil(classes_per_doubling * std::log2(std::max(cells, 1.0))))] +=
      share;
  Part& part = parts_[Digest().add(fire.ignition).value() % parts_.size()];
  part = {part.fires + 1, part.weight + share, part.weighted_cells + share * cells};
}

std::vector<Vec2> FireStatistics::size_curve() const {
  std::vector<Vec2> points;
  points.reserve(weight_by_size_.size());
  double below = 0;
  for (const auto& [size_class, weight] : weight_by_size_)
    points.push_back({std::exp2(size_class / classes_per_doubling),
                      (below += weight) / static_cast<double>(totals_.weight)});
  return points;
}

std::vector<Vec2> FireStatistics::running_mean() const {
  std::vector<Vec2> points;
  Part sum;
  for (const Part& part : parts_) {
    sum = {sum.fires + part.fires, sum.weight + part.weight, sum.weighted_cells + part.weighted_cells};
    if (part.fires > 0) points.push_back({sum.fires, sum.weighted_cells / sum.weight});
  }
  return points;
}

}  // namespace burnscape
