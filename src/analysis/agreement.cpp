#include "analysis/agreement.hpp"

#include "base/units.hpp"

namespace burnscape {

bool has_burned(const Raster<float>& minutes, Cell cell, double time_s) {
  return minutes.box().contains(cell) && minutes[cell] != no_data_value &&
         minutes[cell] <= static_cast<float>(time_s / units::minute);
}

std::vector<Agreement> score(const Raster<float>& minutes, const ObservedFire& observed, double duration_s) {
  const std::vector<double> times_s = observed.times_s.empty() ? std::vector{duration_s} : observed.times_s;
  const auto first_time = [&](const Raster<float>& fire, Cell cell) {
    return std::ranges::partition_point(times_s,
                                        [&](double time_s) { return !has_burned(fire, cell, time_s); }) -
           times_s.begin();
  };
  // These count the cells that each fire, and both, first hold at each time. The last is for never.
  std::vector<std::int64_t> simulated(times_s.size() + 1);
  std::vector<std::int64_t> real(times_s.size() + 1);
  std::vector<std::int64_t> both(times_s.size() + 1);
  for_each_cell(minutes.box(), [&](Cell cell) { ++simulated[first_time(minutes, cell)]; });
  for_each_cell(observed.minutes.box(), [&](Cell cell) {
    const std::ptrdiff_t seen = first_time(observed.minutes, cell);
    ++real[seen];
    ++both[std::max(seen, first_time(minutes, cell))];
  });
  std::vector<Agreement> scores;
  Agreement sum;
  for (std::size_t index = 0; index < times_s.size(); ++index) {
    sum = {times_s[index], sum.both + both[index], sum.missed + real[index] - both[index],
           sum.spurious + simulated[index] - both[index]};
    scores.push_back(sum);
  }
  return scores;
}

}  // namespace burnscape
