#pragma once

#include <stdexcept>

#include "core/text.hpp"

namespace burnscape {

/// A request that is turned down, with its HTTP status.
class Refusal : public std::runtime_error {
 public:
  template <class... Parts>
  explicit Refusal(int status, const Parts&... parts)
      : std::runtime_error(concat(parts...)), status_(status) {}

  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

}  // namespace burnscape
