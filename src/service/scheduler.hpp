#pragma once

#include <memory>

#include "service/attempt.hpp"

namespace burnscape {

/// A Scheduler runs attempts, on this machine or under SLURM. Only the dispatcher's thread calls it.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// Starts the attempt's ".sh" file, with a limit on its wall time. Throws RunError if that is rejected.
  virtual void launch(const Attempt& attempt, const Flavour& flavour, double limit_s) = 0;
  /// Updates the list of attempts that `is_alive` and `stop` use. Throws RunError if there is no answer.
  virtual void refresh() {}
  /// Returns whether the attempt is waiting or running.
  virtual bool is_alive(const Attempt& attempt) = 0;
  virtual void stop(const Attempt& attempt) = 0;

  [[nodiscard]] virtual double poll_interval_s() const = 0;
};

std::unique_ptr<Scheduler> make_local_scheduler(std::vector<std::string> environment);
/// Throws InputError if the cluster lacks a flavour's partition.
std::unique_ptr<Scheduler> make_slurm_scheduler(std::vector<std::string> environment,
                                                const std::vector<Flavour>& flavours);

}  // namespace burnscape
