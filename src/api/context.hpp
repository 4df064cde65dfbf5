#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/observer.hpp"
#include "base/stop_condition.hpp"
#include "comm/communicator.hpp"
#include "plan/memory_plan.hpp"
#include "run/backend.hpp"

namespace burnscape {

/// A RecordingObserver keeps each distinct warning, so that report.html can list them. A subclass that
/// overrides `warn` must call `record`.
class RecordingObserver : public Observer {
 public:
  void warn(const std::string& message) override { record(message); }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 protected:
  /// Returns false if the same warning has been recorded before.
  bool record(const std::string& message) {
    if (std::ranges::count(warnings_, message) > 0) return false;
    warnings_.push_back(message);
    return true;
  }

 private:
  std::vector<std::string> warnings_;
};

/// Resources are the processors and the memory of one rank. They change the time, and never a result.
struct Resources {
  Backend backend{1};
  MemoryPlan memory{2'000'000'000, backend.threads()};  ///< The plan must be the same on every rank.
};

/// A Context says where the library's operations run, who hears of their progress, and when they must stop.
struct Context {
  Communicator& comm;
  Resources resources;
  RecordingObserver& observer;
  StopCondition stop;
  Stopwatch since_start;  ///< The timings in summaries and reports count from this stopwatch's start.
};

/// Returns `work()`, during which the context has no deadline if that `is_lifted`.
auto without_deadline(Context& context, bool is_lifted, auto work) {
  const auto restore = [before = context.stop](Context* own) { own->stop = before; };
  const std::unique_ptr<Context, decltype(restore)> restoring(&context, restore);
  if (is_lifted) context.stop = context.stop.without_deadline();
  return work();
}

}  // namespace burnscape
