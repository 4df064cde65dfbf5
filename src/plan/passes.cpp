#include "plan/passes.hpp"

#include <bit>

#include "core/hash.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t most_passes = 256;
constexpr std::int64_t fewest_clusters_in_pass = 32;

/// Reverses the bits of a place, so that any first few passes are far apart within a group.
int pass_at(std::uint64_t place, int passes) {
  int pass = 0;
  for (int bit = 1; bit < passes; bit *= 2) pass = 2 * pass + ((place & bit) != 0 ? 1 : 0);
  return pass;
}

}  // namespace

PassPlan::PassPlan(std::int64_t clusters, std::uint64_t seed)
    : clusters_(clusters),
      seed_(seed),
      passes_(static_cast<int>(std::bit_floor<std::uint64_t>(
          std::clamp<std::int64_t>(clusters / fewest_clusters_in_pass, 1, most_passes)))),
      groups_((clusters + passes_ - 1) / passes_) {}

std::optional<std::int64_t> PassPlan::cluster_at(Range stage, std::int64_t turn) const {
  const std::int64_t group = turn / stage.size();
  std::int64_t member = turn % stage.size();
  if (stage.size() < passes_) {
    const std::uint64_t rotation = Digest().add(seed_).add_text("pass").add(group).value();
    std::int64_t to_skip = member;
    for (member = 0; !stage.contains(pass_at(member + rotation, passes_)) || to_skip-- > 0;) ++member;
  }
  const std::int64_t cluster = group * passes_ + member;
  return cluster < clusters_ ? std::optional(cluster) : std::nullopt;
}

}  // namespace burnscape
