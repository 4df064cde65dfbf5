#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "base/geometry.hpp"

namespace burnscape {

/// An Exceedance is the distribution of a positive measure, such as an area or a loss, in fixed memory. Its
/// thresholds are round numbers, ten to a decade.
class Exceedance {
 public:
  /// A measure of 0 or less reaches no threshold, but its weight counts.
  void add(double measure, std::uint64_t weight) {
    total_ += weight;
    // A product of cells and their area may fall just short of the round number that it stands for.
    const auto reached = std::ranges::upper_bound(thresholds(), measure * (1 + 1e-12)) - thresholds().begin();
    if (reached > 0) weights_[reached - 1] += weight;
  }
  void add(const Exceedance& more) {
    total_ += more.total_;
    for (std::size_t index = 0; index < count; ++index) weights_[index] += more.weights_[index];
  }

  /// Returns rising thresholds, each with the probability that the measure is at least that. They span the
  /// positive measures that were added.
  [[nodiscard]] std::vector<Vec2> curve() const {
    std::vector<Vec2> points;
    std::uint64_t left = 0;
    for (const std::uint64_t weight : weights_) left += weight;
    for (std::size_t index = 0; left > 0; left -= weights_[index++]) {
      if (!points.empty() || weights_[index] > 0)
        points.push_back({thresholds()[index], static_cast<double>(left) / static_cast<double>(total_)});
    }
    return points;
  }

 private:
  static constexpr std::array steps{1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0};
  static constexpr int lowest_decade = -12;
  static constexpr std::size_t count = 45 * steps.size();

  static const std::array<double, count>& thresholds() {
    static const std::array<double, count> all = [] {
      std::array<double, count> made{};
      for (std::size_t index = 0; index < count; ++index)
        made[index] = steps[index % steps.size()] *
                      std::pow(10, lowest_decade + static_cast<int>(index / steps.size()));
      return made;
    }();
    return all;
  }

  std::array<std::uint64_t, count> weights_{};
  std::uint64_t total_ = 0;
};

}  // namespace burnscape
