#pragma once

#include <functional>
#include <map>

namespace burnscape {

inline constexpr double lowest_fitted_factor = 0.05;
inline constexpr double highest_fitted_factor = 20;

/// A RateFit is the factor on spread rates that scores best, and the score of each factor that was tried.
struct RateFit {
  double factor = 1;
  std::map<double, double> scores;
};

/// Finds the factor, to about 1%, at which `score` is highest. Fires grow with the factor, so the score is
/// taken to have one peak, and the search walks uphill from `first`. Of equal scores it takes the nearest to
/// `first`.
RateFit fit_rate_factor(double first, const std::function<double(double factor)>& score);

}  // namespace burnscape
