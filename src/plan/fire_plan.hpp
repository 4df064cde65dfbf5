#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "model/fires.hpp"

namespace burnscape {

class Communicator;

/// A FirePlan is the order in which a case's fires burn. The fires fall into passes, and any first few passes
/// are a fair sample of the whole map. A stage burns a range of passes together, as numbered tasks of one
/// batch each. Checkpoints record task numbers, so changing any plan's order changes the checkpoint format.
class FirePlan {
 public:
  virtual ~FirePlan() = default;

  [[nodiscard]] virtual int passes() const = 0;
  /// Returns the fraction of the case that the first `passes` passes hold.
  [[nodiscard]] virtual double share(int passes) const = 0;
  /// Collective. Makes these passes the open stage, and returns its number of tasks.
  virtual std::int64_t open_stage(Communicator& comm, Range passes) = 0;
  /// Collective. Readies the first tasks of this rank's queue for `batch_at`, and returns them. A plan that
  /// keeps its fires on several ranks takes up to `max_sent` tasks from the others, and any other returns
  /// all.
  virtual std::deque<Range> fetch(Communicator& /*comm*/, std::deque<Range> queue,
                                  std::int64_t /*max_sent*/) {
    return queue;
  }
  /// Returns the fires, which may be none, of a task of the last `fetch`. Any thread may call this.
  [[nodiscard]] virtual FireBatch batch_at(std::int64_t task) const = 0;
  /// Collective. Returns the fire with an id, if there is one. This may open another stage.
  [[nodiscard]] virtual std::optional<Ignition> find_fire(Communicator& comm, std::int64_t id);
};

/// Returns where passes end, from 0 to `whole`, if each adds a fifth more and the first holds at least
/// `fewest`.
std::vector<std::int64_t> growing_passes(std::int64_t whole, std::int64_t fewest);

/// Returns the most passes, up to `goal`, that hold at most `share` of the case, but at least `done + 1`.
int passes_within(const FirePlan& plan, int done, int goal, double share);

/// Returns the pass at which the next stage should end, to fit `seconds_left`. `whole_case_s` is the time
/// that the whole case would take at the rate of the last stage, if there was one.
int next_stage_end(const FirePlan& plan, int done, int goal, double seconds_left,
                   std::optional<double> whole_case_s);

/// Returns a plan that holds only one fire.
std::unique_ptr<FirePlan> plan_only(Ignition fire);

}  // namespace burnscape
