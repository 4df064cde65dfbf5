#pragma once

#include <deque>
#include <span>
#include <vector>

#include "base/geometry.hpp"

namespace burnscape {

/// What a rank did in a round. It takes its clusters from the front of its hand.
struct RoundReport {
  std::int64_t batches = 0;
  double seconds = 0;
};

/// Shares clusters among ranks, when costs differ a thousandfold and are not known beforehand.
///
/// Each rank starts with one run of the space-filling curve. Work goes in rounds that are boxed in time, and
/// between rounds a rank that is about to run dry takes the far end of the longest hand. Every rank keeps a
/// LoadBalancer and feeds it the same reports, so they all reach the same deal.
class LoadBalancer {
 public:
  LoadBalancer(std::vector<Range> work, int ranks);

  [[nodiscard]] const std::deque<Range>& queue(int rank) const { return queues_[rank].runs; }
  [[nodiscard]] std::int64_t batches_left() const;
  /// Those clusters, in order.
  [[nodiscard]] std::vector<Range> work_left() const;
  /// After this long a rank starts no further cluster, though it always starts one.
  [[nodiscard]] double round_seconds() const { return round_seconds_; }

  void end_round(std::span<const RoundReport> reports);

 private:
  struct RankQueue {
    std::deque<Range> runs;
    double seconds_per_batch = 0;  ///< As last measured.

    void take_far_end(RankQueue& donor, std::int64_t batches);
    [[nodiscard]] std::int64_t size() const;
    [[nodiscard]] double seconds_left() const { return static_cast<double>(size()) * seconds_per_batch; }
  };

  void plan_round_length();
  void refill(RankQueue& needy);

  std::vector<RankQueue> queues_;
  double round_seconds_;
};

}  // namespace burnscape
