#pragma once

#include <memory>
#include <optional>

#include "model/fires.hpp"

namespace burnscape {

/// The order in which a case's fires burn. They fall into passes, any first few of which are a fair sample of
/// the whole map. A stage burns a range of passes together, as a sequence of turns. Checkpoints count in
/// those turns, so a change to any plan's order changes their format.
class FirePlan {
 public:
  virtual ~FirePlan() = default;

  [[nodiscard]] virtual int passes() const = 0;
  /// The share of the case that the first passes hold.
  [[nodiscard]] virtual double share(int passes) const = 0;
  /// Returns the number of its turns.
  virtual std::int64_t open_stage(Range passes) = 0;
  /// Of the open stage, for any thread. A turn may be empty.
  [[nodiscard]] virtual FireBatch batch_at(std::int64_t task) const = 0;
};

/// The last pass end, from one beyond `done` up to `goal`, that holds no more than a share of the case.
int passes_within(const FirePlan& plan, int done, int goal, double share);

/// Where the next stage should end, given the time that the whole case would take at the last stage's pace,
/// if there was one.
int stage_end_to_risk(const FirePlan& plan, int done, int goal, double seconds_left,
                      std::optional<double> whole_case_s);

/// A plan of just one of another's fires. Null if none has the id.
std::unique_ptr<FirePlan> plan_only(FirePlan& whole, std::int64_t id);

}  // namespace burnscape
