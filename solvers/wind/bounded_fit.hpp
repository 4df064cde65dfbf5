#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace burnscape {

/// Returns the dot product of the first `count` elements of two vectors.
inline double inner(std::span<const double> a, std::span<const double> b, std::size_t count) {
  return std::inner_product(a.data(), a.data() + count, b.data(), 0.0);
}

/// Returns the winds x that minimise |response x - target|, among those no faster than `bound`. Vectors hold
/// two components for each wind, and `response` holds a column for each component.
///
/// It uses Tikhonov regularisation, (R' R + W) x = R' target, with a weight in W for each wind. The weights
/// start near zero, and each doubles for as long as its wind is too fast.
std::vector<double> fit_within_bound(std::span<const std::vector<double>> response,
                                     std::span<const double> target, double bound);

}  // namespace burnscape
