#pragma once

#include <cstring>
#include <stdexcept>

#include "base/text.hpp"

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

/// The answer to a submission that the disk does not take. `cause` is an errno.
inline Refusal cannot_store(int cause) {
  return Refusal(507, "the server cannot store the files in its data folder (", std::strerror(cause),
                 "); delete some jobs");
}

}  // namespace burnscape
