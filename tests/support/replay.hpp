#pragma once

#include <functional>

#include "core/stopwatch.hpp"
#include "plan/dealer.hpp"

namespace burnscape::test {

/// The real dealer, driven by costs instead of fires.
struct Replay {
  std::int64_t clusters = 0;
  /// The seconds that a rank takes over a cluster. It is called once for each.
  std::function<double(int rank, std::int64_t cluster)> cost;
  double jump_s =
      0;  ///< More for a cluster that does not follow the rank's last, and so finds no links built.
  double round_s = 0;  ///< For the messages between rounds.
  bool charges_dealing = false;

  /// Until the last rank is done.
  [[nodiscard]] double seconds_on(int ranks) const {
    Dealer dealer({{0, clusters}}, ranks);
    std::vector<std::int64_t> expected(ranks, -1);
    double elapsed = 0;
    while (dealer.clusters_left() > 0) {
      std::vector<RoundReport> reports(ranks);
      for (int rank = 0; rank < ranks; ++rank) {
        RoundReport& report = reports[rank];
        for (const Range& run : dealer.hand(rank)) {
          for (std::int64_t index = run.begin; index < run.end && report.seconds < dealer.round_seconds();
               ++index) {
            report = {report.clusters + 1,
                      report.seconds + cost(rank, index) + (index == expected[rank] ? 0 : jump_s)};
            expected[rank] = index + 1;
          }
        }
      }
      const Stopwatch dealing;
      dealer.end_round(reports);
      elapsed += (charges_dealing ? dealing.seconds() : 0) + round_s +
                 std::ranges::max(reports, {}, &RoundReport::seconds).seconds;
    }
    return elapsed;
  }
};

}  // namespace burnscape::test
