#include "plan/drawn_fires.hpp"

#include "core/hash.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t fewest_fires_in_pass = 100;

}  // namespace

SeasonCalendar::SeasonCalendar(std::int64_t seasons, double fires_per_season, std::uint64_t seed)
    : ends_(seasons) {
  const Digest purpose = Digest().add(seed).add_text("season");
  const auto wait_before = [&](std::int32_t fire) {
    return -math::log(1 - Digest(purpose).add(fire).fraction()) / fires_per_season;
  };
  std::int32_t fires = 0;
  double next = wait_before(0);
  for (std::int32_t& end : ends_) {
    while (next < 1) next += wait_before(++fires);
    end = fires;
    next -= 1;
  }
}

std::int64_t SeasonCalendar::season_of(std::int64_t fire) const {
  return std::ranges::upper_bound(ends_, fire) - ends_.begin();
}

DrawnFires::DrawnFires(std::vector<DrawnFire> fires, const SeasonCalendar& calendar,
                       const ScenarioTable& scenarios, int cluster_size)
    : fires_(std::move(fires)), place_in_order_(scenarios.size()), cluster_size_(cluster_size) {
  const bool by_season = calendar.seasons() > 0;
  const std::int64_t whole = by_season ? calendar.seasons() : std::ssize(fires_);
  // Passes end with whole seasons, as a count of fires would bias a map that is cut short.
  const std::int64_t fewest = by_season ? 1 : fewest_fires_in_pass;
  for (std::int64_t end = whole; ends_.empty() || (end >= fewest && end >= whole / 4096); end = end * 5 / 6)
    ends_.push_back({by_season ? calendar.fires_in_first(end) : end,
                     static_cast<double>(end) / static_cast<double>(whole)});
  ends_.emplace_back();
  std::ranges::reverse(ends_);
  for (int place = 0; const int scenario : scenarios.burning_order()) place_in_order_[scenario] = place++;
}

std::int64_t DrawnFires::open_stage(Range passes) {
  const Range numbers{ends_[passes.begin].fires, ends_[passes.end].fires};
  std::ranges::partition(fires_, [&](const DrawnFire& fire) { return numbers.contains(fire.number); });
  const std::span stage = std::span(fires_).first(numbers.size());
  const auto group_of = [&](const DrawnFire& fire) {
    const Cell block = scenario_blocks.tile_of(fire.cell);
    return std::tuple(block.row, block.column, place_in_order_[fire.scenario]);
  };
  std::ranges::sort(stage, {}, group_of);
  cluster_starts_ = {0};
  for (auto first = stage.begin(); first != stage.end();) {
    const auto end = std::ranges::upper_bound(first, stage.end(), group_of(*first), {}, group_of);
    split_into_clusters(std::span(first, end), cluster_size_, [&](std::span<DrawnFire> part) {
      cluster_starts_.push_back(cluster_starts_.back() + static_cast<std::int32_t>(part.size()));
    });
    first = end;
  }
  return std::ssize(cluster_starts_) - 1;
}

Cluster DrawnFires::cluster_at(std::int64_t turn) const {
  Cluster cluster;
  for (std::int32_t index = cluster_starts_[turn]; index < cluster_starts_[turn + 1]; ++index)
    cluster.push_back({fires_[index].number, {fires_[index].cell}, fires_[index].scenario});
  return cluster;
}

}  // namespace burnscape
