#pragma once

#include <deque>
#include <span>
#include <vector>

#include "base/geometry.hpp"

namespace burnscape {

/// A RoundReport says how many batches a rank took from the front of its queue in a round, and in what time.
struct RoundReport {
  std::int64_t batches = 0;
  double seconds = 0;
};

/// Removes and returns up to `max_tasks` tasks of the first run of a queue, which must not be empty.
Range take_front(std::deque<Range>& runs, std::int64_t max_tasks);

/// A LoadBalancer shares batches among ranks, when their costs differ a thousandfold and are not known ahead.
///
/// Each rank starts with one run of the space-filling curve. Work goes in timed rounds, and between rounds a
/// rank whose queue is nearly empty takes the far end of the longest queue. Every rank keeps a LoadBalancer
/// and feeds it the same reports, so all reach the same assignment.
class LoadBalancer {
 public:
  LoadBalancer(const std::vector<Range>& work, int ranks);

  [[nodiscard]] const std::deque<Range>& queue(int rank) const { return queues_[rank].runs; }
  [[nodiscard]] std::int64_t batches_left() const;
  /// Returns the batches that are left in all queues, in order.
  [[nodiscard]] std::vector<Range> work_left() const;
  /// Returns the time after which a rank starts no further batch. A rank always starts at least one.
  [[nodiscard]] double round_seconds() const { return round_seconds_; }

  void end_round(std::span<const RoundReport> reports);

 private:
  struct RankQueue {
    std::deque<Range> runs;
    double seconds_per_batch = 0;  ///< This is the latest measurement, or 0 before the first.

    void take_far_end(RankQueue& donor, std::int64_t batches);
    [[nodiscard]] std::int64_t size() const;
    [[nodiscard]] double seconds_left() const { return static_cast<double>(size()) * seconds_per_batch; }
  };

  void plan_round_length();
  void refill(RankQueue& receiver);

  std::vector<RankQueue> queues_;
  double round_seconds_;
};

}  // namespace burnscape
