#pragma once

#include <atomic>
#include <limits>
#include <optional>

#include "core/errors.hpp"
#include "core/stopwatch.hpp"

namespace burnscape {

/// When a job must stop early: at a signal, or at a deadline. Each rank asks its own, so they must still
/// agree.
class Curfew {
 public:
  /// Never.
  Curfew() = default;
  Curfew(const std::atomic<bool>& signalled, Stopwatch since_start, std::optional<double> deadline_s)
      : signalled_(&signalled), since_start_(since_start), deadline_s_(deadline_s) {}

  [[nodiscard]] bool signalled() const { return signalled_ != nullptr && *signalled_; }
  [[nodiscard]] std::optional<double> deadline_s() const { return deadline_s_; }
  [[nodiscard]] double seconds_left() const {
    return deadline_s_.value_or(std::numeric_limits<double>::infinity()) - since_start_.seconds();
  }

  [[nodiscard]] Curfew without_deadline() const {
    return signalled_ != nullptr ? Curfew(*signalled_, since_start_, std::nullopt) : Curfew();
  }

  /// For work that has nothing to save before it stops.
  void enforce() const {
    if (signalled() || seconds_left() <= 0) stop(signalled());
  }

  [[noreturn]] static void stop(bool by_signal) {
    throw ExpectedError(ExitStatus::stopped, concat(by_signal ? "stopped by a signal"
                                                              : "not one pass of fires fitted the deadline",
                                                    "; run the same command again to resume"));
  }

 private:
  const std::atomic<bool>* signalled_ = nullptr;
  Stopwatch since_start_;
  std::optional<double> deadline_s_;
};

}  // namespace burnscape
