#pragma once

#include <algorithm>
#include <cmath>

namespace burnscape {

/// Moments accumulate the mean and the variance of a sample.
struct Moments {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(double value) { add({1, value, value * value}); }
  void add(const Moments& more) { *this = {count + more.count, sum + more.sum, squares + more.squares}; }
  [[nodiscard]] double mean() const { return count > 0 ? sum / count : 0; }
  /// Returns the unbiased variance, which divides by one less than the count.
  [[nodiscard]] double variance() const {
    return count > 1 ? std::max(0.0, squares - sum * mean()) / (count - 1) : 0;
  }
  [[nodiscard]] double standard_error() const { return count > 1 ? std::sqrt(variance() / count) : 0; }
};

}  // namespace burnscape
