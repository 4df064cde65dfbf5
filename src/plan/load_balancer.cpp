#include "plan/load_balancer.hpp"

#include <algorithm>

#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

constexpr double shortest_round_s = 0.02;
/// Progress is shown between rounds.
constexpr double usual_round_s = 0.5;
/// At a round's end a rank waits for about one cluster, so a round should hold many.
constexpr double batches_per_round = 100;
constexpr double min_rounds_left = 3;
constexpr int max_donors = 8;

}  // namespace

LoadBalancer::LoadBalancer(std::vector<Range> work, int ranks)
    : queues_(ranks), round_seconds_(5 * shortest_round_s) {
  const std::int64_t batches = RankQueue{{work.begin(), work.end()}}.size();
  auto run = work.begin();
  for (int rank = 0; rank < ranks; ++rank) {
    for (std::int64_t wanted = share_of(batches, rank, ranks).size(); wanted > 0;) {
      const std::int64_t taken = std::min(wanted, run->size());
      queues_[rank].runs.push_back({run->begin, run->begin + taken});
      wanted -= taken;
      run->begin += taken;
      if (run->size() == 0) ++run;
    }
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
    if (report.batches > 0) {
      queue.seconds_per_batch = std::max(report.seconds / static_cast<double>(report.batches), 1e-9);
    }
    for (std::int64_t done = report.batches; done > 0;) {
      const std::int64_t taken = std::min(done, queue.runs.front().size());
      done -= taken;
      queue.runs.front().begin += taken;
      if (queue.runs.front().size() == 0) queue.runs.pop_front();
    }
  }
  plan_round_length();
  for (RankQueue& queue : queues_) {
    if (queue.seconds_left() < 2 * round_seconds_) refill(queue);
  }
}

void LoadBalancer::plan_round_length() {
  double seconds_left = 0;
  double batches_per_second = 0;
  double slowest_cluster_s = 0;
  for (const RankQueue& queue : queues_) {
    seconds_left += queue.seconds_left() / static_cast<double>(queues_.size());
    batches_per_second += queue.seconds_per_batch > 0 ? 1 / queue.seconds_per_batch : 0;
    slowest_cluster_s = std::max(slowest_cluster_s, queue.seconds_per_batch);
  }
  // The first estimate is right if costs follow the ground, and the second if they follow the ranks.
  seconds_left =
      std::min(seconds_left, static_cast<double>(batches_left()) / std::max(batches_per_second, 1e-9));
  // Rounds shrink toward the end, where a wrong estimate can no longer be made good.
  const double efficient_s = std::max(usual_round_s, batches_per_round * slowest_cluster_s);
  // They grow by steps, as the first clusters build their links and so say little of the rest.
  round_seconds_ =
      std::max(shortest_round_s, std::min({efficient_s, seconds_left / min_rounds_left, 2 * round_seconds_}));
}

void LoadBalancer::refill(RankQueue& needy) {
  // Half the difference from the fullest hand, at its cost. That is too little for a faster rank, which goes
  // on to take what others could not soon reach.
  const double enough_s = 2 * round_seconds_;
  const double own_cost_s = needy.seconds_per_batch;
  for (int turn = 0; turn < max_donors; ++turn) {
    RankQueue& donor = *std::ranges::max_element(queues_, {}, &RankQueue::seconds_left);
    if (donor.seconds_left() == 0 || &donor == &needy) return;
    const double cost_s = donor.seconds_per_batch;
    const double even = turn > 0 ? 0 : (donor.seconds_left() - needy.seconds_left()) / 2 / cost_s;
    const double lacking =
        enough_s / std::min(own_cost_s > 0 ? own_cost_s : cost_s, cost_s) - static_cast<double>(needy.size());
    const double spare = (donor.seconds_left() - round_seconds_) / 2 / cost_s;
    const double wanted = std::max(even, std::min(lacking, spare));
    if (!(wanted >= 1)) return;
    if (own_cost_s == 0) needy.seconds_per_batch = cost_s;
    needy.take_far_end(donor, static_cast<std::int64_t>(wanted));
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
