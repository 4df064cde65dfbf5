#pragma once

#include "tally/estimator.hpp"

namespace burnscape {

/// PairLayers number the layers of a comparison's tally. For each other case, a cell has the weight of the
/// fires that burn it only there, and of those that burn it only in the base.
struct PairLayers {
  int alternatives = 0;
  bool has_squares = false;  ///< Weighted fires also have those sums for their `BatchWeight::square`.

  [[nodiscard]] static int gained(int other) { return 2 * other; }
  [[nodiscard]] static int lost(int other) { return 2 * other + 1; }
  [[nodiscard]] int square_of(int layer) const { return has_squares ? layer + 2 * alternatives : layer; }
  [[nodiscard]] int count() const { return (has_squares ? 4 : 2) * alternatives; }
};

/// WeightedSums give the weighted mean of a sample x, and its standard error sqrt(sum w^2 (x - mean)^2) / sum
/// w.
struct WeightedSums {
  double w = 0;
  double wx = 0;
  double ww = 0;
  double wwx = 0;
  double wwxx = 0;

  void add(double x, double weight) {
    add({weight, weight * x, weight * weight, weight * weight * x, weight * weight * x * x});
  }
  void add(const WeightedSums& more) {
    *this = {w + more.w, wx + more.wx, ww + more.ww, wwx + more.wwx, wwxx + more.wwxx};
  }
  [[nodiscard]] double mean() const { return w > 0 ? wx / w : 0; }
  [[nodiscard]] double standard_error() const {
    return w > 0 ? std::sqrt(std::max(0.0, wwxx - mean() * (2 * wwx - mean() * ww))) / w : 0;
  }
};

/// A PairedEstimator gives another case's burn probability less the base's, and the error of that difference.
/// What is sampled is a fire or, under `history`, a season, and it adds -1, 0 or 1 to a cell.
struct PairedEstimator {
  Estimator base;
  PairLayers layers;
  double square_weights = 0;  ///< The sum of the squared weights of all that was sampled.

  struct Difference {
    double value = 0;
    double standard_error = 0;
  };

  [[nodiscard]] Difference at(const TileSums& sums, int other, Cell cell) const {
    const auto sum = [&](int layer) { return static_cast<double>(sums.layers[layer][cell]); };
    const double gained = sum(PairLayers::gained(other));
    const double lost = sum(PairLayers::lost(other));
    if (gained == 0 && lost == 0) return {};
    if (base.sampling == Sampling::seasons) {
      // The fires that burn the cell in both, in one only and in the other only are independent Poisson
      // counts. The error follows from the derivatives of exp(-base / seasons) - exp(-other / seasons) by
      // each.
      const double fires = sums.counts[cell];
      const double spared = 1 - base.probability(fires);
      const double spared_there = 1 - base.probability(fires + gained - lost);
      const double value = spared - spared_there;
      return {value, std::sqrt(value * value * (fires - lost) + spared_there * spared_there * gained +
                               spared * spared * lost) /
                         base.total};
    }
    const double more = base.unit_weight * sum(layers.square_of(PairLayers::gained(other)));
    const double less = base.unit_weight * sum(layers.square_of(PairLayers::lost(other)));
    const WeightedSums sample{base.total, gained - lost, square_weights, more - less, more + less};
    return {sample.mean(), sample.standard_error()};
  }
};

}  // namespace burnscape
