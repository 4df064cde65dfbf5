#include "analysis/duration_fit.hpp"

#include <algorithm>
#include <numeric>

namespace burnscape {
namespace {

constexpr std::size_t max_durations = 8;
/// A further duration must take away this much of the misfit.
constexpr double min_gain = 0.05;
constexpr int sweeps = 200;
constexpr double rarest_share = 0.005;

std::vector<double> cumulative(std::vector<double> bins) {
  std::partial_sum(bins.begin(), bins.end(), bins.begin());
  const double total = bins.back();
  for (double& share : bins) share /= total;
  return bins;
}

/// With weights that add up to 1, the misfit of a mix w is w' G w, for the products G of the steps' own
/// errors.
class Misfit {
 public:
  explicit Misfit(std::vector<std::vector<double>> products) : products_(std::move(products)) {}

  [[nodiscard]] double of(const std::vector<double>& weights) const {
    double sum = 0;
    for (std::size_t step = 0; step < weights.size(); ++step) sum += weights[step] * slope(step, weights);
    return sum;
  }

  /// Moves weight within each pair of the chosen steps in turn, as far as helps.
  [[nodiscard]] std::vector<double> least_over(const std::vector<std::size_t>& chosen) const {
    std::vector<double> weights(products_.size());
    weights[chosen.front()] = 1;
    for (std::size_t turn = 0; turn < sweeps * chosen.size() * chosen.size(); ++turn) {
      const std::size_t from = chosen[turn % chosen.size()];
      const std::size_t to = chosen[turn / chosen.size() % chosen.size()];
      const double curvature = products_[from][from] - 2 * products_[from][to] + products_[to][to];
      if (curvature <= 0) continue;
      const double moved =
          std::clamp((slope(from, weights) - slope(to, weights)) / curvature, -weights[to], weights[from]);
      weights[from] -= moved;
      weights[to] += moved;
    }
    return weights;
  }

 private:
  [[nodiscard]] double slope(std::size_t step, const std::vector<double>& weights) const {
    return std::inner_product(weights.begin(), weights.end(), products_[step].begin(), 0.0);
  }

  std::vector<std::vector<double>> products_;
};

}  // namespace

DurationFit::DurationFit(const std::vector<double>& historical_sizes, int steps) : sizes_(historical_sizes) {
  std::ranges::sort(sizes_);
  sizes_.erase(std::unique(sizes_.begin(), sizes_.end()), sizes_.end());
  historical_.resize(2 * sizes_.size() + 1);
  by_step_.assign(steps, historical_);
  for (const double size : historical_sizes) ++historical_[bin_of(size)];
}

std::size_t DurationFit::bin_of(double size) const {
  const auto equal = std::ranges::equal_range(sizes_, size);
  return 2 * (equal.begin() - sizes_.begin()) + equal.size();
}

void DurationFit::add(int step, double size, double weight) { by_step_[step][bin_of(size)] += weight; }

DurationMix DurationFit::fit() const {
  const std::size_t steps = by_step_.size();
  const Histogram wanted = cumulative(historical_);
  std::vector<Histogram> errors(steps);
  for (std::size_t step = 0; step < steps; ++step) {
    errors[step] = cumulative(by_step_[step]);
    // The few large fires burn most of the ground, so errors among them count for more.
    std::ranges::transform(errors[step], wanted, errors[step].begin(), [](double found, double share) {
      return (found - share) / std::sqrt(1 + rarest_share - share);
    });
  }
  std::vector<std::vector<double>> products(steps);
  for (std::size_t step = 0; step < steps; ++step) {
    for (const Histogram& other : errors)
      products[step].push_back(std::inner_product(other.begin(), other.end(), errors[step].begin(), 0.0));
  }
  const Misfit misfit(std::move(products));

  DurationMix best;
  double least = INFINITY;
  for (std::vector<std::size_t> chosen; chosen.size() < max_durations;) {
    const double to_beat = (1 - min_gain) * least;
    std::vector<std::size_t> trial = chosen;
    trial.push_back(0);
    for (; trial.back() < steps; ++trial.back()) {
      std::vector<double> weights = misfit.least_over(trial);
      if (misfit.of(weights) >= std::min(least, to_beat)) continue;
      least = misfit.of(weights);
      best.weights = std::move(weights);
      chosen = trial;
    }
    if (chosen.size() < trial.size()) break;
  }
  const Histogram found = mixed(best.weights);
  for (std::size_t bin = 0; bin < found.size(); ++bin)
    best.distance = std::max(best.distance, std::fabs(found[bin] - wanted[bin]));
  return best;
}

DurationFit::Histogram DurationFit::mixed(std::span<const double> weights) const {
  Histogram sum(historical_.size());
  for (std::size_t step = 0; step < by_step_.size(); ++step) {
    for (std::size_t bin = 0; bin < sum.size(); ++bin) sum[bin] += weights[step] * by_step_[step][bin];
  }
  return cumulative(sum);
}

std::vector<Vec2> DurationFit::curve_of(const Histogram& cumulative) const {
  std::vector<Vec2> points(sizes_.size());
  for (std::size_t index = 0; index < sizes_.size(); ++index)
    points[index] = {sizes_[index], cumulative[2 * index + 1]};
  return points;
}

std::vector<Vec2> DurationFit::historical_curve() const { return curve_of(cumulative(historical_)); }

std::vector<Vec2> DurationFit::simulated_curve(std::span<const double> weights) const {
  return curve_of(mixed(weights));
}

}  // namespace burnscape
