#pragma once

#include <cmath>

#include "tally/products.hpp"
#include "tally/tally.hpp"

namespace burnscape {

/// Sampling says how a case's fires were chosen, which decides the formula for the standard error.
enum class Sampling {
  listed,   ///< The case names every fire. A pass is a sample of whole batches.
  drawn,    ///< Each fire is drawn independently of the others.
  seasons,  ///< Fires are drawn independently, and each season has a Poisson number of them.
  history   ///< Seasons are drawn independently, and the fires of one share its weather.
};

/// An Estimator turns the sums of the finished passes into burn probabilities and their standard errors.
struct Estimator {
  Sampling sampling = Sampling::listed;
  SumLayers layers;
  /// The fires' total weight, or their number if they are not weighted, or else the number of seasons.
  double total = 1;
  double share = 1;        ///< The share of the case's fires that has burned.
  double unit_weight = 1;  ///< What `SumLayers::squares` were divided by.

  [[nodiscard]] bool is_annual() const {
    return sampling == Sampling::seasons || sampling == Sampling::history;
  }
  /// Returns the number of seasons whose scars must be counted, which is 0 except under `history`.
  [[nodiscard]] std::int64_t scarred_seasons() const {
    return sampling == Sampling::history ? std::llround(total) : 0;
  }
  [[nodiscard]] const char* kind() const { return is_annual() ? "annual" : "conditional"; }
  [[nodiscard]] bool has_errors() const { return sampling != Sampling::listed || layers.squares >= 0; }

  [[nodiscard]] double weight_at(const TileSums& sums, Cell cell) const {
    return layers.weight >= 0 ? static_cast<double>(sums.layers[layers.weight][cell]) : sums.counts[cell];
  }
  /// Returns w / total or, for Poisson seasons, the chance of at least one fire in a year:
  /// 1 - exp(-w / total). Under `history`, w must count seasons and not fires.
  [[nodiscard]] double probability(double weight) const {
    return sampling == Sampling::seasons ? 1 - math::exp(-weight / total) : weight / total;
  }
  [[nodiscard]] double sampled_weight_at(const TileSums& sums, Cell cell) const {
    return sampling == Sampling::history ? sums.seasons[cell] : weight_at(sums, cell);
  }
  [[nodiscard]] double probability_at(const TileSums& sums, Cell cell) const {
    return probability(sampled_weight_at(sums, cell));
  }

  [[nodiscard]] double standard_error(const TileSums& sums, Cell cell) const {
    const double weight = sampled_weight_at(sums, cell);
    if (weight == 0) return 0;
    if (sampling == Sampling::seasons) return (1 - probability(weight)) * std::sqrt(weight) / total;
    if (sampling != Sampling::listed) return std::sqrt(weight * (1 - weight / total)) / total;
    // This is the Horvitz-Thompson variance, with the batch as the sampled unit, because its fires are
    // neighbours and burn much the same ground.
    return std::sqrt((1 - share) * unit_weight * static_cast<double>(sums.layers[layers.squares][cell])) /
           total;
  }

  /// Returns the share of the fires at which the standard error will have fallen by a factor.
  [[nodiscard]] double share_for(double factor) const {
    return sampling == Sampling::listed ? 1 / (1 + (1 / share - 1) / (factor * factor))
                                        : share * factor * factor;
  }
};

}  // namespace burnscape
