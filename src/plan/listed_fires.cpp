#include "plan/listed_fires.hpp"

#include <bit>

#include "base/hash.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t max_passes = 256;
constexpr std::int64_t min_batches_in_pass = 32;

/// Returns the pass of a place in a group. Reversing the bits keeps any first few passes far apart.
int pass_at(std::uint64_t place, int passes) {
  int pass = 0;
  for (int bit = 1; bit < passes; bit *= 2) pass = 2 * pass + ((place & bit) != 0 ? 1 : 0);
  return pass;
}

}  // namespace

PassPlan::PassPlan(std::int64_t batches, std::uint64_t seed)
    : batches_(batches),
      seed_(seed),
      passes_(static_cast<int>(std::bit_floor<std::uint64_t>(
          std::clamp<std::int64_t>(batches / min_batches_in_pass, 1, max_passes)))),
      groups_((batches + passes_ - 1) / passes_) {}

std::optional<std::int64_t> PassPlan::batch_at(Range stage, std::int64_t task) const {
  const std::int64_t group = task / stage.size();
  std::int64_t member = task % stage.size();
  if (stage.size() < passes_) {
    const std::uint64_t rotation = CounterRng().add(seed_).add_text("pass").add(group).value();
    std::int64_t to_skip = member;
    for (member = 0; !stage.contains(pass_at(member + rotation, passes_)) || to_skip-- > 0;) ++member;
  }
  const std::int64_t batch = group * passes_ + member;
  return batch < batches_ ? std::optional(batch) : std::nullopt;
}

ListedFires::ListedFires(const IgnitionSource& ignitions, ScenarioTable scenarios, ZoneMap zones,
                         const DataMask& data_mask, std::uint64_t seed)
    : ignitions_(ignitions),
      scenarios_(std::move(scenarios)),
      zones_(std::move(zones)),
      data_mask_(data_mask.grid()),
      batches_per_block_(1 + ignitions.batch_count() / scenario_blocks.tiles_over(data_mask.grid()).area()),
      passes_(ignitions.batch_count() * std::ssize(scenarios_.burning_order()), seed) {
  data_mask_.tiles() = data_mask.tiles();
}

FireBatch ListedFires::batch_at(std::int64_t task) const {
  const std::optional<std::int64_t> index = passes_.batch_at(stage_, task);
  if (!index) return {};
  const std::vector<int>& order = scenarios_.burning_order();
  const std::int64_t first = *index / (batches_per_block_ * std::ssize(order)) * batches_per_block_;
  const std::int64_t in_block = std::min(batches_per_block_, ignitions_.batch_count() - first);
  const std::int64_t within = *index - first * std::ssize(order);
  const int scenario = order[within / in_block];

  FireBatch batch = ignitions_.batch(first + within % in_block);
  if (!data_mask_.any_ignited(extent_of(batch))) return {};
  if (zones_)
    std::erase_if(batch,
                  [&](const Ignition& one) { return zones_(one.origin()) != scenarios_[scenario].zone; });
  for (Ignition& fire : batch) {
    fire.number = fire.number * scenarios_.size() + scenario;
    fire.scenario = scenario;
  }
  return batch;
}

}  // namespace burnscape
