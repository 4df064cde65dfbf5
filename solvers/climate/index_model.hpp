#pragma once

#include <span>

#include "model/zone_record.hpp"

namespace burnscape {

/// A SeasonSeries has a value for each day of a season.
using SeasonSeries = std::array<double, days_in_season>;

/// An IndexModel describes a daily index as FSim does (Finney et al. 2011): a seasonal mean, plus a seasonal
/// standard deviation times an autoregressive anomaly z(t) = sum of phi(k) z(t - k), plus a shock.
class IndexModel {
 public:
  static constexpr int lags = 30;
  /// A season's anomalies start at 0 this many days before it, and have their full variance by its first day.
  static constexpr int lead_days = 120;
  /// Shocks are of unit variance, for the lead and then the season.
  using Shocks = std::array<double, lead_days + days_in_season>;

  /// There must be at least one day, and the days must be in order.
  explicit IndexModel(std::span<const DangerDay> days);

  /// These are 0 for the part of the year that the record lacks.
  [[nodiscard]] const SeasonSeries& means() const { return means_; }
  [[nodiscard]] const SeasonSeries& deviations() const { return deviations_; }
  [[nodiscard]] bool covers(int season_day) const { return covered_[season_day]; }
  /// Returns the autocorrelation of the record's anomalies, for a lag of up to `lags` days.
  [[nodiscard]] double autocorrelation(int lag) const { return autocorrelations_[lag]; }
  /// Returns the correlation of two records' shocks on the dates that they share, or 0 if those are few.
  [[nodiscard]] double shock_correlation(const IndexModel& other) const;

  /// Returns a synthetic season's index, which is held between 0 and the record's highest.
  [[nodiscard]] SeasonSeries season_from(const Shocks& shocks) const;

 private:
  void fit_seasonal_cycle(std::span<const DangerDay> days);
  void fit_autoregression(std::span<const double> anomalies);

  SeasonSeries means_{};
  SeasonSeries deviations_{};
  std::array<bool, days_in_season> covered_{};
  double highest_ = 0;
  std::array<double, lags + 1> autocorrelations_{1};
  std::array<double, lags + 1> coefficients_{};  ///< phi, by lag.
  double shock_deviation_ = 1;
  int first_date_ = 0;
  std::vector<float> shocks_;  ///< The record's, for each date from the first. NaN marks a gap.
};

/// Returns the rows of a lower triangular matrix L that turns independent shocks into shocks with the
/// records' correlations, C = L L'. Correlations over different dates can contradict each other, and are then
/// all reduced until they do not.
std::vector<std::vector<double>> shock_mixing(std::span<const IndexModel* const> models);

}  // namespace burnscape
