#include "plan/dealer.hpp"

#include <algorithm>

#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

constexpr double shortest_round_s = 0.02;
/// Progress is shown between rounds.
constexpr double usual_round_s = 0.5;
/// At a round's end a rank waits for about one cluster, so a round should hold many.
constexpr double clusters_per_round = 100;
constexpr double fewest_rounds_left = 3;
constexpr int most_donors = 8;

}  // namespace

Dealer::Dealer(std::vector<Range> work, int ranks) : hands_(ranks), round_seconds_(5 * shortest_round_s) {
  const std::int64_t clusters = Hand{{work.begin(), work.end()}}.size();
  auto run = work.begin();
  for (int rank = 0; rank < ranks; ++rank) {
    for (std::int64_t wanted = share_of(clusters, rank, ranks).size(); wanted > 0;) {
      const std::int64_t taken = std::min(wanted, run->size());
      hands_[rank].runs.push_back({run->begin, run->begin + taken});
      wanted -= taken;
      run->begin += taken;
      if (run->size() == 0) ++run;
    }
  }
}

std::vector<Range> Dealer::work_left() const {
  std::vector<Range> runs;
  for (const Hand& hand : hands_) runs.insert(runs.end(), hand.runs.begin(), hand.runs.end());
  std::ranges::sort(runs, {}, &Range::begin);
  return runs;
}

std::int64_t Dealer::Hand::size() const {
  std::int64_t total = 0;
  for (const Range& run : runs) total += run.size();
  return total;
}

std::int64_t Dealer::clusters_left() const {
  std::int64_t total = 0;
  for (const Hand& hand : hands_) total += hand.size();
  return total;
}

void Dealer::end_round(std::span<const RoundReport> reports) {
  for (std::size_t rank = 0; rank < hands_.size(); ++rank) {
    Hand& hand = hands_[rank];
    const RoundReport report = reports[rank];
    if (report.clusters > 0) {
      hand.seconds_per_cluster = std::max(report.seconds / static_cast<double>(report.clusters), 1e-9);
    }
    for (std::int64_t done = report.clusters; done > 0;) {
      const std::int64_t taken = std::min(done, hand.runs.front().size());
      done -= taken;
      hand.runs.front().begin += taken;
      if (hand.runs.front().size() == 0) hand.runs.pop_front();
    }
  }
  plan_round_length();
  for (Hand& hand : hands_) {
    if (hand.seconds_left() < 2 * round_seconds_) refill(hand);
  }
}

void Dealer::plan_round_length() {
  double seconds_left = 0;
  double clusters_per_second = 0;
  double slowest_cluster_s = 0;
  for (const Hand& hand : hands_) {
    seconds_left += hand.seconds_left() / static_cast<double>(hands_.size());
    clusters_per_second += hand.seconds_per_cluster > 0 ? 1 / hand.seconds_per_cluster : 0;
    slowest_cluster_s = std::max(slowest_cluster_s, hand.seconds_per_cluster);
  }
  // The first estimate is right if costs follow the ground, and the second if they follow the ranks.
  seconds_left =
      std::min(seconds_left, static_cast<double>(clusters_left()) / std::max(clusters_per_second, 1e-9));
  // Rounds shrink toward the end, where a wrong estimate can no longer be made good.
  const double efficient_s = std::max(usual_round_s, clusters_per_round * slowest_cluster_s);
  // They grow by steps, as the first clusters build their links and so say little of the rest.
  round_seconds_ = std::max(shortest_round_s,
                            std::min({efficient_s, seconds_left / fewest_rounds_left, 2 * round_seconds_}));
}

void Dealer::refill(Hand& needy) {
  // Half the difference from the fullest hand, at its cost. That is too little for a faster rank, which goes
  // on to take what others could not soon reach.
  const double enough_s = 2 * round_seconds_;
  const double own_cost_s = needy.seconds_per_cluster;
  for (int turn = 0; turn < most_donors; ++turn) {
    Hand& donor = *std::ranges::max_element(hands_, {}, &Hand::seconds_left);
    if (donor.seconds_left() == 0 || &donor == &needy) return;
    const double cost_s = donor.seconds_per_cluster;
    const double even = turn > 0 ? 0 : (donor.seconds_left() - needy.seconds_left()) / 2 / cost_s;
    const double lacking =
        enough_s / std::min(own_cost_s > 0 ? own_cost_s : cost_s, cost_s) - static_cast<double>(needy.size());
    const double spare = (donor.seconds_left() - round_seconds_) / 2 / cost_s;
    const double wanted = std::max(even, std::min(lacking, spare));
    if (!(wanted >= 1)) return;
    if (own_cost_s == 0) needy.seconds_per_cluster = cost_s;
    needy.take_far_end(donor, static_cast<std::int64_t>(wanted));
  }
}

void Dealer::Hand::take_far_end(Hand& donor, std::int64_t clusters) {
  while (clusters > 0) {
    Range& last = donor.runs.back();
    const std::int64_t taken = std::min(clusters, last.size());
    runs.push_back({last.end - taken, last.end});
    clusters -= taken;
    last.end -= taken;
    if (last.size() == 0) donor.runs.pop_back();
  }
}

}  // namespace burnscape
