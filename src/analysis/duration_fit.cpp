#include "analysis/duration_fit.hpp"

#include <algorithm>
#include <numeric>

namespace burnscape {
namespace {

constexpr std::size_t max_durations = 8;
/// A further duration is added only if it removes this fraction of the misfit.
constexpr double min_gain = 0.05;
constexpr int sweeps = 200;
constexpr double rarest_share = 0.005;

std::vector<double> cumulative(std::vector<double> bins) {
  std::partial_sum(bins.begin(), bins.end(), bins.begin());
  const double total = bins.back();
  for (double& share : bins) share /= total;
  return bins;
}

/// A GramMatrix G holds inner products of the steps' errors. Weights w that sum to 1 have the misfit w'Gw.
using GramMatrix = std::vector<std::vector<double>>;

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double misfit_of(const GramMatrix& gram, const std::vector<double>& weights) {
  double sum = 0;
  for (std::size_t step = 0; step < weights.size(); ++step) sum += weights[step] * inner(weights, gram[step]);
  return sum;
}

/// Minimises the misfit over the chosen steps by coordinate descent, moving weight within each pair in turn.
std::vector<double> best_weights(const GramMatrix& gram, const std::vector<std::size_t>& chosen) {
  std::vector<double> weights(gram.size());
  weights[chosen.front()] = 1;
  for (std::size_t pair = 0; pair < sweeps * chosen.size() * chosen.size(); ++pair) {
    const std::size_t from = chosen[pair % chosen.size()];
    const std::size_t to = chosen[pair / chosen.size() % chosen.size()];
    const double curvature = gram[from][from] - 2 * gram[from][to] + gram[to][to];
    if (curvature <= 0) continue;
    const double slope = inner(weights, gram[from]) - inner(weights, gram[to]);
    const double moved = std::clamp(slope / curvature, -weights[to], weights[from]);
    weights[from] -= moved;
    weights[to] += moved;
  }
  return weights;
}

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
  std::vector<double> totals(steps);
  std::ranges::transform(by_step_, totals.begin(), [](const Histogram& bins) {
    return std::accumulate(bins.begin(), bins.end(), 0.0);
  });
  std::vector<Histogram> errors(steps);
  for (std::size_t step = 0; step < steps; ++step) {
    // A step whose fires are all too small to count is as far from the record as can be.
    errors[step] = totals[step] > 0 ? cumulative(by_step_[step]) : Histogram(wanted.size(), 10);
    // The few large fires burn most of the ground, so errors among them count for more.
    std::ranges::transform(errors[step], wanted, errors[step].begin(), [](double found, double share) {
      return (found - share) / std::sqrt(1 + rarest_share - share);
    });
  }
  GramMatrix gram(steps);
  for (std::size_t step = 0; step < steps; ++step) {
    for (const Histogram& other : errors) gram[step].push_back(inner(other, errors[step]));
  }

  DurationMix best;
  double min_misfit = INFINITY;
  for (std::vector<std::size_t> chosen; chosen.size() < max_durations;) {
    const double to_beat = (1 - min_gain) * min_misfit;
    std::vector<std::size_t> trial = chosen;
    trial.push_back(0);
    for (; trial.back() < steps; ++trial.back()) {
      std::vector<double> weights = best_weights(gram, trial);
      if (misfit_of(gram, weights) >= std::min(min_misfit, to_beat)) continue;
      min_misfit = misfit_of(gram, weights);
      best.weights = std::move(weights);
      chosen = trial;
    }
    if (chosen.size() < trial.size()) break;
  }
  // The weights so far are shares of the fires that count. A step that has fewer of those needs more weight.
  if (totals.front() < totals.back() * (1 - 1e-9)) {
    std::ranges::transform(best.weights, totals, best.weights.begin(),
                           [](double weight, double total) { return total > 0 ? weight / total : 0; });
    const double sum = std::accumulate(best.weights.begin(), best.weights.end(), 0.0);
    for (double& weight : best.weights) weight /= sum;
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

std::vector<Vec2> DurationFit::curve_of(const Histogram& cdf) const {
  std::vector<Vec2> points(sizes_.size());
  for (std::size_t index = 0; index < sizes_.size(); ++index)
    points[index] = {sizes_[index], cdf[2 * index + 1]};
  return points;
}

std::vector<Vec2> DurationFit::historical_curve() const { return curve_of(cumulative(historical_)); }

std::vector<Vec2> DurationFit::simulated_curve(std::span<const double> weights) const {
  return curve_of(mixed(weights));
}

}  // namespace burnscape
