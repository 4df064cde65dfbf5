#include "plan/passes.hpp"

#include <bit>

#include "base/hash.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t max_passes = 256;
constexpr std::int64_t min_batches_in_pass = 32;

/// Reverses the bits of a place, so that any first few passes are far apart within a group.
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

}  // namespace burnscape
