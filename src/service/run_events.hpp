#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/observer.hpp"

namespace burnscape {

/// RunEvents is the latest state of a burnscape command, as its `--events` file gives it (docs/commands.md).
struct RunEvents {
  std::optional<Phase> phase;
  double phase_done = 0;  ///< The fraction of the phase, from 0 to 1.
  std::string error;      ///< The message with which the command failed, or empty.
  int error_status = 0;
  bool met_full_disk = false;
};

/// Reads the events of the last command that wrote to a file. A missing file reports nothing.
RunEvents read_events(const std::filesystem::path& path);

/// Adds the warnings in an event file to a list, without repeats, up to 50 in all.
void add_warnings(const std::filesystem::path& path, std::vector<std::string>& warnings);

/// Returns the last bytes of a file, or an empty string if the file cannot be opened.
std::string tail_of(const std::filesystem::path& path, std::size_t max_bytes = 1 << 20);

}  // namespace burnscape
