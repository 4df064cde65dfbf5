#pragma once

#include <memory>

#include "service/attempt.hpp"

namespace burnscape {

/// Where attempts run. Only one thread calls it.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// Gives up if it is turned away.
  virtual void launch(const Attempt& attempt, const std::string& commands, const Flavour& flavour,
                      double limit_s) = 0;
  /// Looks again at what is alive, or gives up. It comes before the two below.
  virtual void refresh() {}
  /// Where it waits or runs: a node's name, or an empty one. Nothing once it is gone.
  virtual std::optional<std::string> find(const Attempt& attempt) = 0;
  virtual void stop(const Attempt& attempt) = 0;

  [[nodiscard]] virtual double seconds_between_looks() const = 0;
};

std::unique_ptr<Scheduler> make_local_scheduler(std::vector<std::string> environment);
/// Refuses a flavour whose partition the cluster lacks.
std::unique_ptr<Scheduler> make_slurm_scheduler(std::vector<std::string> environment,
                                                const std::vector<Flavour>& flavours);

}  // namespace burnscape
