#pragma once

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/errors.hpp"

namespace burnscape {

/// Closes a file. Throws RunError if any of it could not be written.
inline void finish_writing(std::ofstream& file, const std::filesystem::path& path) {
  file.close();
  if (!file) throw RunError("cannot write " + path.string() + " (" + std::strerror(errno) + ")");
}

}  // namespace burnscape
