#pragma once

#include <functional>

#include "base/stopwatch.hpp"
#include "plan/load_balancer.hpp"

namespace burnscape::test {

/// The real dealer, driven by costs instead of fires.
struct Replay {
  std::int64_t batches = 0;
  /// The seconds that a rank takes over a cluster. It is called once for each.
  std::function<double(int rank, std::int64_t batch)> cost;
  double jump_s =
      0;  ///< More for a cluster that does not follow the rank's last, and so finds no links built.
  double round_s = 0;  ///< For the messages between rounds.
  bool charges_dealing = false;

  /// Until the last rank is done.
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
      const Stopwatch dealing;
      balancer.end_round(reports);
      elapsed += (charges_dealing ? dealing.seconds() : 0) + round_s +
                 std::ranges::max(reports, {}, &RoundReport::seconds).seconds;
    }
    return elapsed;
  }
};

}  // namespace burnscape::test
