#pragma once

#include <functional>

#include "base/stopwatch.hpp"
#include "plan/load_balancer.hpp"

namespace burnscape::test {

/// A Replay drives the real load balancer with a cost for each batch, in place of burning its fires.
struct Replay {
  std::int64_t batches = 0;
  /// Returns the seconds that a rank takes to burn a batch. It is called once for each batch.
  std::function<double(int rank, std::int64_t batch)> cost;
  /// This time is added when a batch does not follow the rank's previous one, and so has no links built.
  double jump_s = 0;
  double round_s = 0;              ///< This time is added to each round, for its messages.
  bool charges_balancing = false;  ///< If true, the balancer's own measured time is added too.

  /// Returns the simulated time until the last rank finishes.
  [[nodiscard]] double seconds_on(int ranks) const {
    LoadBalancer balancer({{0, batches}}, ranks);
    std::vector<std::int64_t> expected(ranks, -1);
    double elapsed = 0;
    while (balancer.batches_left() > 0) {
      std::vector<RoundReport> reports(ranks);
      for (int rank = 0; rank < ranks; ++rank) {
        RoundReport& report = reports[rank];
        for (const Range& run : balancer.queue(rank)) {
          for (std::int64_t index = run.begin; index < run.end && report.seconds < balancer.round_seconds();
               ++index) {
            report = {report.batches + 1,
                      report.seconds + cost(rank, index) + (index == expected[rank] ? 0 : jump_s)};
            expected[rank] = index + 1;
          }
        }
      }
      const Stopwatch balancing;
      balancer.end_round(reports);
      elapsed += (charges_balancing ? balancing.seconds() : 0) + round_s +
                 std::ranges::max(reports, {}, &RoundReport::seconds).seconds;
    }
    return elapsed;
  }
};

}  // namespace burnscape::test
