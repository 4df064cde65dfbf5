#include "io/report/climate_picture.hpp"

namespace burnscape {
namespace {

constexpr Colour pale_ink{165, 165, 172};
constexpr Colour pale_red{240, 160, 150};

std::vector<Vec2> through_season(const SeasonSeries& values) {
  std::vector<Vec2> points(days_in_season);
  for (int day = 0; day < days_in_season; ++day) points[day] = {day + 1.0, values[day]};
  return points;
}

std::vector<Vec2> by_lag(const IndexModel& model) {
  std::vector<Vec2> points(IndexModel::lags + 1);
  for (int lag = 0; lag <= IndexModel::lags; ++lag)
    points[lag] = {1.0 * lag, std::max(0.0, model.autocorrelation(lag))};
  return points;
}

/// Returns the steps of the percentage of seasons that have at most each number of fires.
std::vector<Vec2> seasons_with_at_most(std::span<const std::int32_t> fires) {
  std::vector<std::int32_t> sorted(fires.begin(), fires.end());
  std::ranges::sort(sorted);
  std::vector<Vec2> points;
  const auto percent = [&](auto end) {
    return 100.0 * static_cast<double>(end - sorted.begin()) / static_cast<double>(sorted.size());
  };
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end = std::ranges::upper_bound(sorted, *first);
    points.insert(points.end(), {{1.0 * *first, percent(first)}, {1.0 * *first, percent(end)}});
    first = end;
  }
  return points;
}

/// Returns the record's last year that has at least as many days as any other but a leap year.
std::pair<int, std::vector<Vec2>> one_past_year(std::span<const DangerDay> days) {
  std::map<int, std::vector<Vec2>> years;
  for (const DangerDay& day : days)
    years[date_of(day.date).year].push_back({season_day_of(day.date) + 1.0, day.index});
  return *std::ranges::max_element(years, {}, [](const auto& year) {
    return std::pair(std::min<std::size_t>(year.second.size(), days_in_season), year.first);
  });
}

}  // namespace

Canvas draw_climate(const ZoneClimate& zone, const IndexModel& simulated, const SeasonSeries& one_season,
                    std::span<const std::int32_t> fires, const std::string& prefix) {
  const auto [year, past_days] = one_past_year(zone.record.days);
  std::vector<Chart> charts{
      {prefix + "The index: mean and standard deviation",
       "day of the year",
       {{"record", ink, through_season(zone.index.means())},
        {"simulated", simulated_red, through_season(simulated.means())},
        {"s.d., record", pale_ink, through_season(zone.index.deviations())},
        {"s.d., simulated", pale_red, through_season(simulated.deviations())}}},
      {"One year of each",
       "day of the year",
       {{std::to_string(year), ink, past_days}, {"season 0", simulated_red, through_season(one_season)}}},
      {"Autocorrelation of the anomalies",
       "lag in days",
       {{"record", ink, by_lag(zone.index)}, {"simulated", simulated_red, by_lag(simulated)}}}};
  if (zone.occurrence)
    charts.push_back({"% of seasons with no more large fires",
                      "large fires in a season",
                      {{"record", ink, seasons_with_at_most(zone.occurrence->fires_by_year)},
                       {"simulated", simulated_red, seasons_with_at_most(fires)}}});
  constexpr int width = 700;
  constexpr int height = 430;
  Canvas canvas(2 * width, 2 * height);
  for (int index = 0; const Chart& chart : charts) {
    const Cell corner{index % 2 * width, index / 2 * height};
    chart.draw(canvas, {corner.column, corner.row, corner.column + width, corner.row + height});
    ++index;
  }
  return canvas;
}

}  // namespace burnscape
