#pragma once

#include <cstdint>
#include <string>

namespace burnscape {

/// Hears how a job is going. The base class ignores it all, as every rank but the first does.
class Observer {
 public:
  virtual ~Observer() = default;

  /// A phase begins, such as "wind".
  virtual void begin(const std::string& /*phase*/) {}
  virtual void advance(double /*fraction_done*/) {}
  /// Fires that take long are still burning, and have reached about so many cells; 0 if that is not known.
  virtual void still_burning(std::int64_t /*cells*/) {}
  virtual void note(const std::string& /*message*/) {}
  virtual void warn(const std::string& /*message*/) {}
};

}  // namespace burnscape
