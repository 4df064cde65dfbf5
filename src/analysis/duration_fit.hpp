#pragma once

#include <span>
#include <vector>

#include "base/geometry.hpp"

namespace burnscape {

/// A DurationMix is a probability distribution over the candidate durations, which are called steps.
struct DurationMix {
  std::vector<double> weights;  ///< The weights add up to 1, and all but a few are 0.
  double distance = 0;          ///< The Kolmogorov-Smirnov distance from the historical fire sizes.
};

/// A DurationFit finds the mix of durations whose simulated fire sizes best match historical ones.
class DurationFit {
 public:
  DurationFit(const std::vector<double>& historical_sizes, int steps);

  /// Records the size of one simulated fire at one step.
  void add(int step, double size, double weight);
  /// Fits the CDF of sizes by weighted least squares. Durations are added greedily for as long as they help.
  [[nodiscard]] DurationMix fit() const;

  /// Each returns a CDF: every historical size, paired with the share of the fires that are no larger.
  [[nodiscard]] std::vector<Vec2> historical_curve() const;
  [[nodiscard]] std::vector<Vec2> simulated_curve(std::span<const double> weights) const;

 private:
  /// A Histogram has a bin below and a bin at each historical size in turn, and a last bin above them all.
  using Histogram = std::vector<double>;

  [[nodiscard]] std::size_t bin_of(double size) const;
  [[nodiscard]] Histogram mixed(std::span<const double> weights) const;
  [[nodiscard]] std::vector<Vec2> curve_of(const Histogram& cdf) const;

  std::vector<double> sizes_;  ///< The distinct historical sizes, in rising order.
  Histogram historical_;
  std::vector<Histogram> by_step_;
};

}  // namespace burnscape
