#include "plan/load_balancer.hpp"

#include <algorithm>

#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

constexpr double min_round_s = 0.02;
/// Progress is shown only between rounds, so they are usually short.
constexpr double usual_round_s = 0.5;
/// At the end of a round a rank waits for about one batch, so a round should hold many.
constexpr double batches_per_round = 100;
constexpr double min_rounds_left = 3;
constexpr int max_donors = 8;

}  // namespace

Range take_front(std::deque<Range>& runs, std::int64_t max_tasks) {
  const Range taken{runs.front().begin, std::min(runs.front().begin + max_tasks, runs.front().end)};
  runs.front().begin = taken.end;
  if (runs.front().size() == 0) runs.pop_front();
  return taken;
}

LoadBalancer::LoadBalancer(const std::vector<Range>& work, int ranks)
    : queues_(ranks), round_seconds_(5 * min_round_s) {
  RankQueue all{{work.begin(), work.end()}};
  const std::int64_t batches = all.size();
  for (int rank = 0; rank < ranks; ++rank) {
    for (std::int64_t wanted = share_of(batches, rank, ranks).size(); wanted > 0;)
      wanted -= queues_[rank].runs.emplace_back(take_front(all.runs, wanted)).size();
  }
}

std::vector<Range> LoadBalancer::work_left() const {
  std::vector<Range> runs;
  for (const RankQueue& queue : queues_) runs.insert(runs.end(), queue.runs.begin(), queue.runs.end());
  std::ranges::sort(runs, {}, &Range::begin);
  return runs;
}

std::int64_t LoadBalancer::RankQueue::size() const {
  std::int64_t total = 0;
  for (const Range& run : runs) total += run.size();
  return total;
}

std::int64_t LoadBalancer::batches_left() const {
  std::int64_t total = 0;
  for (const RankQueue& queue : queues_) total += queue.size();
  return total;
}

void LoadBalancer::end_round(std::span<const RoundReport> reports) {
  for (std::size_t rank = 0; rank < queues_.size(); ++rank) {
    RankQueue& queue = queues_[rank];
    const RoundReport report = reports[rank];
    if (report.batches > 0)
      queue.seconds_per_batch = std::max(report.seconds / static_cast<double>(report.batches), 1e-9);
    for (std::int64_t done = report.batches; done > 0;) done -= take_front(queue.runs, done).size();
  }
  plan_round_length();
  for (RankQueue& queue : queues_) {
    if (queue.seconds_left() < 2 * round_seconds_) refill(queue);
  }
}

void LoadBalancer::plan_round_length() {
  double seconds_left = 0;
  double batches_per_second = 0;
  double slowest_batch_s = 0;
  for (const RankQueue& queue : queues_) {
    seconds_left += queue.seconds_left() / static_cast<double>(queues_.size());
    batches_per_second += queue.seconds_per_batch > 0 ? 1 / queue.seconds_per_batch : 0;
    slowest_batch_s = std::max(slowest_batch_s, queue.seconds_per_batch);
  }
  // The mean over queues is right if costs depend on the ground, and the total rate if on the ranks.
  seconds_left =
      std::min(seconds_left, static_cast<double>(batches_left()) / std::max(batches_per_second, 1e-9));
  // Rounds shrink toward the end, where no time is left to correct a wrong estimate.
  const double efficient_s = std::max(usual_round_s, batches_per_round * slowest_batch_s);
  // Rounds at most double, because the first batches build links and so say little about the rest.
  round_seconds_ =
      std::max(min_round_s, std::min({efficient_s, seconds_left / min_rounds_left, 2 * round_seconds_}));
}

void LoadBalancer::refill(RankQueue& receiver) {
  // The receiver first takes half the difference from the longest queue, at that queue's cost. This is too
  // little for a faster rank, which goes on to take batches that other ranks would not reach soon.
  const double enough_s = 2 * round_seconds_;
  const double own_cost_s = receiver.seconds_per_batch;
  for (int donors = 0; donors < max_donors; ++donors) {
    RankQueue& donor = *std::ranges::max_element(queues_, {}, &RankQueue::seconds_left);
    if (donor.seconds_left() == 0 || &donor == &receiver) return;
    const double cost_s = donor.seconds_per_batch;
    const double even = donors > 0 ? 0 : (donor.seconds_left() - receiver.seconds_left()) / 2 / cost_s;
    const double lacking = enough_s / std::min(own_cost_s > 0 ? own_cost_s : cost_s, cost_s) -
                           static_cast<double>(receiver.size());
    const double spare = (donor.seconds_left() - round_seconds_) / 2 / cost_s;
    const double wanted = std::max(even, std::min(lacking, spare));
    if (!(wanted >= 1)) return;
    if (own_cost_s == 0) receiver.seconds_per_batch = cost_s;
    receiver.take_far_end(donor, static_cast<std::int64_t>(wanted));
  }
}

void LoadBalancer::RankQueue::take_far_end(RankQueue& donor, std::int64_t batches) {
  while (batches > 0) {
    Range& last = donor.runs.back();
    const std::int64_t taken = std::min(batches, last.size());
    runs.push_back({last.end - taken, last.end});
    batches -= taken;
    last.end -= taken;
    if (last.size() == 0) donor.runs.pop_back();
  }
}

}  // namespace burnscape
