#pragma once

#include <atomic>
#include <limits>
#include <optional>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"

namespace burnscape {

/// Says when a job must stop early: at a signal, or at a deadline. Each rank has its own flag and clock, so
/// ranks may get different answers, and must agree before they act on one.
class StopCondition {
 public:
  /// Makes a condition that is never met.
  StopCondition() = default;
  StopCondition(const std::atomic<bool>& signalled, Stopwatch since_start, std::optional<double> deadline_s)
      : signalled_(&signalled), since_start_(since_start), deadline_s_(deadline_s) {}

  [[nodiscard]] bool signalled() const { return signalled_ != nullptr && *signalled_; }
  [[nodiscard]] std::optional<double> deadline_s() const { return deadline_s_; }
  [[nodiscard]] double seconds_left() const {
    return deadline_s_.value_or(std::numeric_limits<double>::infinity()) - since_start_.seconds();
  }

  [[nodiscard]] StopCondition without_deadline() const {
    return signalled_ != nullptr ? StopCondition(*signalled_, since_start_, std::nullopt) : StopCondition();
  }

  /// Throws if the job must stop. It suits work that has nothing to save first.
  void throw_if_met() const {
    if (signalled() || seconds_left() <= 0) throw_stopped(signalled());
  }

  [[noreturn]] static void throw_stopped(bool by_signal) {
    const std::string reason =
        by_signal ? "stopped by a signal" : "not one pass of fires fitted the deadline";
    throw ExpectedError(ExitStatus::stopped, reason + "; run the same command again to resume");
  }

 private:
  const std::atomic<bool>* signalled_ = nullptr;
  Stopwatch since_start_;
  std::optional<double> deadline_s_;
};

}  // namespace burnscape
