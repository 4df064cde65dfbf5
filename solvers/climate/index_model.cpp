#include "solvers/climate/index_model.hpp"

#include <cmath>
#include <functional>
#include <numeric>

namespace burnscape {
namespace {

/// A day's mean and variance are taken over a triangular window that reaches this many days to either side.
constexpr int smoothing_days = 15;
constexpr int min_shared_days = 60;

using Triangle = std::vector<std::vector<double>>;

/// Returns the smoothed mean of `value_of(day)` for each day of the season.
SeasonSeries seasonal_mean(std::span<const DangerDay> days, auto value_of) {
  SeasonSeries sums{};
  SeasonSeries counts{};
  for (const DangerDay& day : days) {
    sums[season_day_of(day.date)] += value_of(day);
    ++counts[season_day_of(day.date)];
  }
  SeasonSeries means{};
  for (int day = 0; day < days_in_season; ++day) {
    double weights = 0;
    for (int offset = -smoothing_days; offset <= smoothing_days; ++offset) {
      const int near = (day + offset + days_in_season) % days_in_season;
      const int weight = smoothing_days + 1 - std::abs(offset);
      means[day] += weight * sums[near];
      weights += weight * counts[near];
    }
    if (weights > 0) means[day] /= weights;
  }
  return means;
}

/// Returns the correlation about 0 of two series, over the places at which neither is NaN.
template <class Real>
double correlation_of(std::span<const Real> first, std::span<const Real> second, int min_pairs) {
  int pairs = 0;
  double products = 0;
  Vec2 squares;
  for (std::size_t index = 0; index < std::min(first.size(), second.size()); ++index) {
    const Vec2 pair{first[index], second[index]};
    if (std::isnan(pair.x + pair.y)) continue;
    ++pairs;
    products += pair.x * pair.y;
    squares = squares + Vec2{pair.x * pair.x, pair.y * pair.y};
  }
  return pairs >= min_pairs && squares.x * squares.y > 0 ? products / std::sqrt(squares.x * squares.y) : 0;
}

/// Returns Cholesky's factor of correlations that are scaled by `share`, or nothing if there is none.
std::optional<Triangle> cholesky_factor(Triangle rows, double share) {
  constexpr double rounding = 1e-9;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::vector<double>& own = rows[row];
    double variance_left = 1;
    for (std::size_t column = 0; column < row; ++column) {
      const std::vector<double>& other = rows[column];
      const double rest =
          share * own[column] - std::inner_product(other.begin(), other.end() - 1, own.begin(), 0.0);
      // A zone that repeats the record of earlier ones has no shocks of its own to pass on.
      own[column] = other.back() > 0 ? rest / other.back() : 0;
      variance_left -= own[column] * own[column];
    }
    if (variance_left < -rounding) return std::nullopt;
    own.push_back(variance_left > rounding ? std::sqrt(variance_left) : 0);
  }
  return rows;
}

}  // namespace

IndexModel::IndexModel(std::span<const DangerDay> days)
    : highest_(std::ranges::max(days, {}, &DangerDay::index).index), first_date_(days.front().date) {
  fit_seasonal_cycle(days);
  std::vector<double> anomalies(days.back().date - first_date_ + 1, NAN);
  for (const DangerDay& day : days) {
    const int place = season_day_of(day.date);
    anomalies[day.date - first_date_] =
        deviations_[place] > 1e-6 ? (day.index - means_[place]) / deviations_[place] : 0;
  }
  fit_autoregression(anomalies);
  for (int day = 0; day < std::ssize(anomalies); ++day) {
    double shock = day > 0 && !std::isnan(anomalies[day - 1]) ? anomalies[day] : NAN;
    for (int lag = 1; lag <= std::min(day, lags); ++lag)
      shock -= std::isnan(anomalies[day - lag]) ? 0 : coefficients_[lag] * anomalies[day - lag];
    shocks_.push_back(static_cast<float>(shock));
  }
}

void IndexModel::fit_seasonal_cycle(std::span<const DangerDay> days) {
  means_ = seasonal_mean(days, std::mem_fn(&DangerDay::index));
  deviations_ = seasonal_mean(days, [&](const DangerDay& day) {
    const double anomaly = day.index - means_[season_day_of(day.date)];
    return anomaly * anomaly;
  });
  // A day counts as covered if some year has data on both sides of it, within the window.
  std::array<bool, days_in_season> seen{};
  for (const DangerDay& day : days) seen[season_day_of(day.date)] = true;
  for (int day = 0; day < days_in_season; ++day) {
    const auto is_seen_toward = [&](int step) {
      for (int offset = 0; offset <= smoothing_days; ++offset) {
        if (seen[(day + step * offset + days_in_season) % days_in_season]) return true;
      }
      return false;
    };
    covered_[day] = is_seen_toward(-1) && is_seen_toward(1);
    deviations_[day] = covered_[day] ? std::sqrt(deviations_[day]) : 0;
    if (!covered_[day]) means_[day] = 0;
  }
}

/// Solves the Yule-Walker equations by the recursion of Levinson and Durbin.
void IndexModel::fit_autoregression(std::span<const double> anomalies) {
  for (int lag = 1; lag <= lags && lag < std::ssize(anomalies); ++lag)
    autocorrelations_[lag] = correlation_of(anomalies, anomalies.subspan(lag), lags);
  double variance = 1;
  for (int order = 1; order <= lags; ++order) {
    double unexplained = autocorrelations_[order];
    for (int lag = 1; lag < order; ++lag) unexplained -= coefficients_[lag] * autocorrelations_[order - lag];
    const double partial = unexplained / variance;
    // A short or broken record can have correlations that no series has, so the order stops before them.
    if (std::fabs(partial) >= 1) break;
    const std::array lower = coefficients_;
    for (int lag = 1; lag < order; ++lag) coefficients_[lag] -= partial * lower[order - lag];
    coefficients_[order] = partial;
    variance *= 1 - partial * partial;
  }
  shock_deviation_ = std::sqrt(variance);
}

double IndexModel::shock_correlation(const IndexModel& other) const {
  const auto shared_part = [start = std::max(first_date_, other.first_date_)](const IndexModel& model) {
    return std::span(model.shocks_)
        .subspan(std::min<std::size_t>(start - model.first_date_, model.shocks_.size()));
  };
  return correlation_of(shared_part(*this), shared_part(other), min_shared_days);
}

SeasonSeries IndexModel::season_from(const Shocks& shocks) const {
  std::array<double, std::tuple_size_v<Shocks> + lags + 1> anomalies{};
  // Each anomaly is passed on to the days after it, in a loop that vectorises with no change to any sum.
  for (std::size_t day = 0; day < shocks.size(); ++day) {
    const double anomaly = anomalies[day] += shock_deviation_ * shocks[day];
    for (int lag = 1; lag <= lags; ++lag) anomalies[day + lag] += coefficients_[lag] * anomaly;
  }
  SeasonSeries index{};
  for (int day = 0; day < days_in_season; ++day)
    index[day] = std::clamp(means_[day] + deviations_[day] * anomalies[lead_days + day], 0.0, highest_);
  return index;
}

std::vector<std::vector<double>> shock_mixing(std::span<const IndexModel* const> models) {
  Triangle correlations(models.size());
  for (std::size_t row = 0; row < models.size(); ++row) {
    for (const IndexModel* other : models.first(row))
      correlations[row].push_back(models[row]->shock_correlation(*other));
  }
  for (int percent = 100;; percent -= 2) {
    if (std::optional<Triangle> factor = cholesky_factor(correlations, percent / 100.0))
      return std::move(*factor);
  }
}

}  // namespace burnscape
