#include "analysis/rate_fit.hpp"

#include <algorithm>

#include "base/math.hpp"

namespace burnscape {

RateFit fit_rate_factor(double first, const std::function<double(double factor)>& score) {
  RateFit fit;
  const auto moves_to = [&](double wanted) {
    const double factor =
        std::round(1000 * std::clamp(wanted, lowest_fitted_factor, highest_fitted_factor)) / 1000;
    if (fit.scores.contains(factor)) return false;
    const double found = score(factor);
    const bool is_better = fit.scores.empty() || found > fit.scores.at(fit.factor);
    fit.scores[factor] = found;
    if (is_better) fit.factor = factor;
    return is_better;
  };
  moves_to(first);
  // The steps are ratios of 2, then of its square root, and so on down to 1.005.
  constexpr int halvings = 8;
  for (int halving = 0; halving < halvings; ++halving) {
    const double ratio = math::exp(math::ln2 / (1 << halving));
    while (moves_to(fit.factor / ratio) || moves_to(fit.factor * ratio)) {
    }
  }
  return fit;
}

}  // namespace burnscape
