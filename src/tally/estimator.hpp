#pragma once

#include <cmath>

#include "tally/products.hpp"
#include "tally/tally.hpp"

namespace burnscape {

/// How a case's fires stand for all that could happen.
enum class Sampling {
  listed,  ///< The case names them all. Passes take whole clusters of them.
  drawn,   ///< Each is independent of the others.
  seasons  ///< So too, and they arrive as a Poisson process.
};

/// Turns sums over some whole passes into probabilities and their errors.
struct Estimator {
  Sampling sampling = Sampling::listed;
  SumLayers layers;
  /// The fires' whole weight, which is their number if they have none; or the number of seasons.
  double total = 1;
  double share = 1;        ///< Of the case's fires.
  double unit_weight = 1;  ///< What `SumLayers::squares` were divided by.

  [[nodiscard]] bool is_annual() const { return sampling == Sampling::seasons; }
  [[nodiscard]] const char* kind() const { return is_annual() ? "annual" : "conditional"; }
  [[nodiscard]] bool has_errors() const { return sampling != Sampling::listed || layers.squares >= 0; }

  [[nodiscard]] double weight_at(const TileSums& sums, Cell cell) const {
    return layers.weight >= 0 ? static_cast<double>(sums.layers[layers.weight][cell]) : sums.counts[cell];
  }
  [[nodiscard]] double probability(double weight) const {
    return is_annual() ? 1 - math::exp(-weight / total) : weight / total;
  }

  [[nodiscard]] double standard_error(const TileSums& sums, Cell cell) const {
    const double weight = weight_at(sums, cell);
    if (weight == 0) return 0;
    if (is_annual()) return (1 - probability(weight)) * std::sqrt(weight) / total;
    if (sampling == Sampling::drawn) return std::sqrt(weight * (1 - weight / total)) / total;
    // Horvitz and Thompson's, with the cluster as the unit: its fires are neighbours, and burn much the same
    // ground.
    return std::sqrt((1 - share) * unit_weight * static_cast<double>(sums.layers[layers.squares][cell])) /
           total;
  }

  /// The share of the fires at which an error would have fallen by a factor.
  [[nodiscard]] double share_for(double factor) const {
    return sampling == Sampling::listed ? 1 / (1 + (1 / share - 1) / (factor * factor))
                                        : share * factor * factor;
  }
};

}  // namespace burnscape
