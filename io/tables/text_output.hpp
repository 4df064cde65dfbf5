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

/// Writes a whole file, or throws RunError.
inline void write_text(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(path);
  file << text;
  finish_writing(file, path);
}

}  // namespace burnscape
