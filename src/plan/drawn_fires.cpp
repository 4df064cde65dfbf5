#include "plan/drawn_fires.hpp"

#include "base/hash.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
SeasonCalendar::SeasonCalendar(std::int64_t seasons, double fires_per_season, std::uint64_t seed)
    : ends_(seasons) {
  const CounterRng stream = CounterRng().add(seed).add_text("season");
  const auto wait_before = [&](std::int32_t fire) {
    return -math::log(1 - CounterRng(stream).add(fire).fraction()) / fires_per_season;
  };
  std::int32_t fires = 0;
  double next = wait_before(0);
  for (std::int32_t& end : ends_) {
    while (next < 1) next += wait_before(++fires);
    end = fires;
    next -= 1;
  }
}

DrawnFires::DrawnFires(std::vector<DrawnFire> fires, const SeasonCalendar& calendar,
                       const ScenarioTable& scenarios, int batch_size)
    : fires_(std::move(fires)), place_in_order_(scenarios.size()), batch_size_(batch_size) {
  constexpr std::int64_t min_fires_in_pass = 100;
  const bool by_season = calendar.seasons() > 0;
  const std::int64_t whole = by_season ? calendar.seasons() : std::ssize(fires_);
  // Passes end on whole seasons, because stopping at a count of fires would bias a map that is cut short.
  const std::int64_t min_end = by_season ? 1 : min_fires_in_pass;
  for (const std::int64_t end : growing_passes(whole, min_end))
    ends_.push_back({by_season ? calendar.fires_in_first(end) : end,
                     static_cast<double>(end) / static_cast<double>(whole)});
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
  batch_starts_ = {0};
  for (auto first = stage.begin(); first != stage.end();) {
    const auto end = std::ranges::upper_bound(first, stage.end(), group_of(*first), {}, group_of);
    split_into_batches(std::span(first, end), batch_size_, [&](std::span<DrawnFire> part) {
      batch_starts_.push_back(batch_starts_.back() + static_cast<std::int32_t>(part.size()));
    });
    first = end;
  }
  return std::ssize(batch_starts_) - 1;
}

FireBatch DrawnFires::batch_at(std::int64_t task) const {
  FireBatch batch;
  for (std::int32_t index = batch_starts_[task]; index < batch_starts_[task + 1]; ++index)
    batch.push_back({fires_[index].number, {fires_[index].cell}, fires_[index].scenario});
  return batch;
}

}  // namespace burnscape
