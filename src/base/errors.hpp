#pragma once

#include <stdexcept>
#include <string>

#include "base/text.hpp"

namespace burnscape {

enum class ExitStatus { done = 0, failed = 1, bad_input = 2, stopped = 75 };

/// An ExpectedError is a failure that is not a bug. The ranks agree on it, and its message is printed once.
class ExpectedError : public std::runtime_error {
 public:
  ExpectedError(ExitStatus status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

/// Bad input, which ends the program with exit status 2. The message names the file, the key and the fix.
struct InputError : ExpectedError {
  explicit InputError(const std::string& message) : ExpectedError(ExitStatus::bad_input, message) {}
};

/// A failure on valid input, such as a full disk or a solve that does not converge.
struct RunError : ExpectedError {
  explicit RunError(const std::string& message) : ExpectedError(ExitStatus::failed, message) {}
};

/// An engine throws this for work that exceeds its memory budget. The fire phase restates it for the user.
class OverBudget : public std::runtime_error {
 public:
  OverBudget(const std::string& work, std::size_t bytes) : std::runtime_error(work), bytes_(bytes) {}
  [[nodiscard]] std::size_t bytes_needed() const { return bytes_; }

 private:
  std::size_t bytes_;
};

}  // namespace burnscape
