#pragma once

#include <span>
#include <vector>

#include "base/geometry.hpp"

namespace burnscape {

struct DurationMix {
  std::vector<double> weights;  ///< By step. They add up to 1, and all but a few are 0.
  double distance = 0;          ///< Kolmogorov and Smirnov's, from the historical sizes.
};

/// Finds the mix of durations whose fires are sized most like historical ones.
class DurationFit {
 public:
  DurationFit(const std::vector<double>& historical_sizes, int steps);

  /// One fire's size at one step.
  void add(int step, double size, double weight);
  /// Least squares on the cumulative distributions. Durations join one by one for as long as they help.
  [[nodiscard]] DurationMix fit() const;

  /// For each historical size, that size and the share of the fires that are no larger.
  [[nodiscard]] std::vector<Vec2> historical_curve() const;
  [[nodiscard]] std::vector<Vec2> simulated_curve(std::span<const double> weights) const;

 private:
  /// Shares of the fires, in bins that lie below and at each historical size in turn, and then above them
  /// all.
  using Histogram = std::vector<double>;

  [[nodiscard]] std::size_t bin_of(double size) const;
  [[nodiscard]] Histogram mixed(std::span<const double> weights) const;
  [[nodiscard]] std::vector<Vec2> curve_of(const Histogram& cumulative) const;

  std::vector<double> sizes_;  ///< Rising, each once.
  Histogram historical_;
  std::vector<Histogram> by_step_;
};

}  // namespace burnscape
