#pragma once

#include <optional>

#include "base/geometry.hpp"

namespace burnscape {

/// Divides a case's clusters into passes, each a thin sample of the whole map.
///
/// Clusters are taken along their curve in groups of one for each pass, and a random turn of each group
/// decides who goes in which. So every cluster is as likely as any other to be in the first k passes, and
/// those lie evenly along the curve. Checkpoints count in these turns: a change here changes their format.
class PassPlan {
 public:
  PassPlan(std::int64_t batches, std::uint64_t seed);

  [[nodiscard]] int passes() const { return passes_; }

  /// A stage burns a range of passes together, in order along the curve, so that they share their links.
  [[nodiscard]] std::int64_t tasks_in(Range stage) const { return stage.size() * groups_; }
  /// Nothing for a turn that the last group is too short to fill.
  [[nodiscard]] std::optional<std::int64_t> batch_at(Range stage, std::int64_t task) const;

 private:
  std::int64_t batches_;
  std::uint64_t seed_;
  int passes_;
  std::int64_t groups_;
};

}  // namespace burnscape
