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

}  // namespace

Dealer::Dealer(std::int64_t clusters, int ranks) : hands_(ranks), round_seconds_(5 * shortest_round_s) {
  for (int rank = 0; rank < ranks; ++rank) {
    const Range share = share_of(clusters, rank, ranks);
    if (share.size() > 0) hands_[rank].runs.push_back(share);
  }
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
  double slowest_cluster_s = 0;
  for (const Hand& hand : hands_) {
    seconds_left += hand.seconds_left() / static_cast<double>(hands_.size());
    slowest_cluster_s = std::max(slowest_cluster_s, hand.seconds_per_cluster);
  }
  // Rounds shrink toward the end, where a wrong estimate can no longer be made good.
  const double efficient_s = std::max(usual_round_s, clusters_per_round * slowest_cluster_s);
  round_seconds_ = std::max(shortest_round_s, std::min(efficient_s, seconds_left / 3));
}

void Dealer::refill(Hand& needy) {
  Hand& donor = *std::ranges::max_element(hands_, {}, &Hand::seconds_left);
  if (donor.runs.empty()) return;
  // Half the difference, at the donor's cost: cost follows the ground more than the rank.
  auto wanted = static_cast<std::int64_t>((donor.seconds_left() - needy.seconds_left()) / 2 /
                                          donor.seconds_per_cluster);
  if (wanted > 0 && needy.runs.empty()) needy.seconds_per_cluster = donor.seconds_per_cluster;
  while (wanted > 0) {
    Range& last = donor.runs.back();
    const std::int64_t taken = std::min(wanted, last.size());
    needy.runs.push_back({last.end - taken, last.end});
    wanted -= taken;
    last.end -= taken;
    if (last.size() == 0) donor.runs.pop_back();
  }
}

}  // namespace burnscape
