#include <gtest/gtest.h>

#include <random>
#include <set>

#include "plan/dealer.hpp"
#include "plan/decomposition.hpp"
#include "plan/ignition_lattice.hpp"
#include "plan/ignition_list.hpp"

namespace burnscape {
namespace {

/// Every lit cell, by ignition; it also checks that no cluster is too full or too wide.
std::multiset<std::tuple<std::int64_t, int, int>> lit_by_clusters(const IgnitionSource& source) {
  std::multiset<std::tuple<std::int64_t, int, int>> lit;
  for (std::int64_t index = 0; index < source.cluster_count(); ++index) {
    const Cluster cluster = source.cluster(index);
    Box extent;
    for (const Ignition& ignition : cluster) {
      extent = hull(extent, Box::of(ignition.origin()));
      for (const Cell cell : ignition.cells) lit.emplace(ignition.number, cell.column, cell.row);
    }
    EXPECT_TRUE(!cluster.empty() && cluster.size() <= cluster_lanes);
    EXPECT_LE(std::max(extent.width(), extent.height()), widest_cluster + 1);
  }
  return lit;
}

TEST(IgnitionLattice, EveryStartsHalfASpacingIn) {
  for (const int every : {1, 5, 16, 300}) {
    decltype(lit_by_clusters(IgnitionList({}))) expected;
    for (int row = every / 2; row < 515; row += every) {
      for (int column = every / 2; column < 502; column += every)
        expected.emplace(expected.size(), column, row);
    }
    EXPECT_TRUE(lit_by_clusters(IgnitionLattice({0, 0, 502, 515}, IgnitionsEvery{every})) == expected)
        << every;
  }
}

TEST(IgnitionLattice, GridTakesTheMiddlesOfEqualBlocks) {
  const IgnitionLattice lattice({0, 0, 10, 9}, IgnitionGrid{2, 3});
  const std::vector<LitCell> expected{{0, {2, 1}}, {1, {7, 1}}, {2, {2, 4}},
                                      {3, {7, 4}}, {4, {2, 7}}, {5, {7, 7}}};
  EXPECT_EQ(lattice.lit_within({0, 0, 10, 9}), expected);
}

TEST(IgnitionLattice, NumbersFiresPastTwoToThe31) {
  const IgnitionLattice lattice({0, 0, 150000, 100000}, IgnitionsEvery{1});
  EXPECT_EQ(lattice.cluster(lattice.cluster_count() - 1).back().number, 14'999'999'999);
}

TEST(IgnitionList, PutsEachIgnitionInOneCompactCluster) {
  std::mt19937 random(2);
  for (const int count : {1, 31, 33, 64, 1000}) {
    std::vector<LitCell> lit;
    decltype(lit_by_clusters(IgnitionList({}))) expected;
    for (std::int64_t number = 0; number < count; ++number) {
      lit.push_back({2 * number, {static_cast<int>(random() % 900), static_cast<int>(random() % 700)}});
      expected.emplace(2 * number, lit.back().cell.column, lit.back().cell.row);
    }
    EXPECT_TRUE(lit_by_clusters(IgnitionList(lit)) == expected) << count;
  }
}

/// Plays the rounds on made-up costs, counting how often each cluster is taken. Returns the time taken.
double play(const std::vector<double>& costs, int ranks, std::vector<int>& taken) {
  Dealer dealer(std::ssize(costs), ranks);
  double elapsed = 0;
  while (dealer.clusters_left() > 0) {
    std::vector<RoundReport> reports(ranks);
    for (int rank = 0; rank < ranks; ++rank) {
      RoundReport& report = reports[rank];
      for (const Range& run : dealer.hand(rank)) {
        for (std::int64_t index = run.begin; index < run.end && report.seconds < dealer.round_seconds();
             ++index) {
          report = {report.clusters + 1, report.seconds + costs[index]};
          ++taken[index];
        }
      }
    }
    elapsed += std::ranges::max(reports, {}, &RoundReport::seconds).seconds;
    dealer.end_round(reports);
  }
  return elapsed;
}

TEST(Dealer, DealsEachClusterOnceAndEvensOutCostsThatDifferAThousandfold) {
  for (const int ranks : {1, 2, 7, 64}) {
    std::vector<double> costs(100000, 1e-5);
    std::fill(costs.begin() + 20000, costs.begin() + 50000, 1e-2);
    std::vector<int> taken(costs.size());
    const double elapsed = play(costs, ranks, taken);
    EXPECT_EQ(std::ranges::count(taken, 1), std::ssize(taken));
    EXPECT_GT(300.7 / ranks / elapsed, 0.8) << ranks << " ranks";
  }
}

TEST(Dealer, CopesWithMoreRanksThanClusters) {
  std::vector<int> taken(3);
  EXPECT_DOUBLE_EQ(play({5, 5, 5}, 7, taken), 5);
  EXPECT_EQ(taken, std::vector<int>(3, 1));
}

}  // namespace
}  // namespace burnscape
