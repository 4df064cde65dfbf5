#pragma once

#include <deque>
#include <span>
#include <vector>

#include "core/geometry.hpp"

namespace burnscape {

/// What a rank did in a round. It takes its clusters from the front of its hand.
struct RoundReport {
  std::int64_t clusters = 0;
  double seconds = 0;
};

/// Shares clusters among ranks, when costs differ a thousandfold and are not known beforehand.
///
/// Each rank starts with one run of the space-filling curve. Work goes in rounds that are boxed in time, and
/// between rounds a rank that is about to run dry takes the far end of the longest hand. Every rank keeps a
/// Dealer and feeds it the same reports, so they all reach the same deal.
class Dealer {
 public:
  Dealer(std::vector<Range> work, int ranks);

  [[nodiscard]] const std::deque<Range>& hand(int rank) const { return hands_[rank].runs; }
  [[nodiscard]] std::int64_t clusters_left() const;
  /// Those clusters, in order.
  [[nodiscard]] std::vector<Range> work_left() const;
  /// After this long a rank starts no further cluster, though it always starts one.
  [[nodiscard]] double round_seconds() const { return round_seconds_; }

  void end_round(std::span<const RoundReport> reports);

 private:
  struct Hand {
    std::deque<Range> runs;
    double seconds_per_cluster = 0;  ///< As last measured.

    void take_far_end(Hand& donor, std::int64_t clusters);
    [[nodiscard]] std::int64_t size() const;
    [[nodiscard]] double seconds_left() const { return static_cast<double>(size()) * seconds_per_cluster; }
  };

  void plan_round_length();
  void refill(Hand& needy);

  std::vector<Hand> hands_;
  double round_seconds_;
};

}  // namespace burnscape
