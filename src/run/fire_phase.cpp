#include "run/fire_phase.hpp"

#include <mutex>

#include "comm/collectives.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "plan/dealer.hpp"
#include "run/reduction.hpp"

namespace burnscape {
namespace {

/// Hands a rank's clusters to its threads until the round's time is up.
class Round {
 public:
  Round(std::deque<Range> hand, double seconds) : hand_(std::move(hand)), seconds_(seconds) {}

  std::optional<std::int64_t> next() {
    const std::scoped_lock lock(mutex_);
    if (hand_.empty() || (started_ > 0 && watch_.seconds() >= seconds_)) return std::nullopt;
    ++started_;
    const std::int64_t index = hand_.front().begin++;
    if (hand_.front().size() == 0) hand_.pop_front();
    return index;
  }

  [[nodiscard]] RoundReport report() const { return {started_, watch_.seconds()}; }

 private:
  std::deque<Range> hand_;
  double seconds_;
  Stopwatch watch_;
  std::mutex mutex_;
  std::int64_t started_ = 0;
};

}  // namespace

Tally burn_over_ranks(Communicator& comm, Burner& burner, const IgnitionSource& ignitions, Box grid,
                      Progress& progress) {
  const std::int64_t clusters = broadcast_one(comm, ignitions.cluster_count());
  Dealer dealer(clusters, comm.size());
  while (dealer.clusters_left() > 0) {
    Round round(dealer.hand(comm.rank()), dealer.round_seconds());
    RoundReport report;
    agree_on_errors(comm, [&] {
      burner.burn([&]() -> std::optional<Cluster> {
        const std::optional<std::int64_t> index = round.next();
        return index ? std::optional(ignitions.cluster(*index)) : std::nullopt;
      });
      report = round.report();
    });
    dealer.end_round(all_gather_one(comm, report));
    progress.advance(1 - static_cast<double>(dealer.clusters_left()) / static_cast<double>(clusters));
  }
  Tally owned = reduce_to_owners(comm, burner.take_tally(), grid);
  if (const std::int64_t left = sum_over_ranks(comm, owned.clusters_left_to_cpu); left > 0) {
    progress.warn(concat(with_thousands(left), " of ", counted(clusters, "cluster"),
                         " of fires did not fit the GPU's memory, and burned on the CPU"));
  }
  return owned;
}

}  // namespace burnscape
