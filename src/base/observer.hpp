#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace burnscape {

/// A stage of a command. A run goes through `read`, `wind` (if it solves one), `fire` and `write`.
enum class Phase { read, wind, fire, write, behavior, pilot, fit };
/// The names that `--events` gives the phases, in the order of `Phase`. Other programs read them.
inline constexpr std::array phase_names{"read", "wind", "fire", "write", "behavior", "pilot", "fit"};

/// Receives a command's progress and warnings. This base class ignores them all.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Starts a phase, which may come more than once. The description is for people: "solving the wind".
  virtual void begin(Phase /*phase*/, const std::string& /*description*/) {}
  /// Reports how much of the current phase is done, from 0 to 1.
  virtual void advance(double /*fraction_done*/) {}
  /// Reports that large fires are still burning, and about how many cells they have reached (0 if unknown).
  virtual void still_burning(std::int64_t /*cells*/) {}
  virtual void note(const std::string& /*message*/) {}
  virtual void warn(const std::string& /*message*/) {}
};

}  // namespace burnscape
