#pragma once

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/errors.hpp"

namespace burnscape {

/// Closes a file, and gives up if any of it could not be written.
inline void finish_writing(std::ofstream& file, const std::filesystem::path& path) {
  file.close();
  if (!file) give_up("cannot write ", path.string(), " (", std::strerror(errno), ")");
}

}  // namespace burnscape
