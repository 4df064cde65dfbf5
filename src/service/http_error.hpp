#pragma once

#include <cstring>
#include <stdexcept>

#include <fmt/format.h>

namespace burnscape {

/// An HttpError rejects a request. The client gets its status, and its message as JSON.
struct HttpError : std::runtime_error {
  template <class... Values>
  HttpError(int http_status, fmt::format_string<const Values&...> format, const Values&... values)
      : std::runtime_error(fmt::format(format, values...)), status(http_status) {}

  int status;
};

/// Returns the error for a submission that cannot be written to the disk. `cause` is an errno.
inline HttpError cannot_store(int cause) {
  return {507, "the server cannot store the files in its data folder ({}); delete some jobs",
          std::strerror(cause)};
}

}  // namespace burnscape
