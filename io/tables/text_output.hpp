#pragma once

#include <cpl_string.h>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>

#include "base/errors.hpp"

namespace burnscape {

/// TextFiles are the contents of some files, by their names.
using TextFiles = std::map<std::string, std::string>;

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

/// Quotes text for CSV. An apostrophe goes before text that a spreadsheet would run as a formula.
inline std::string as_text_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  const std::unique_ptr<char, decltype(&VSIFree)> quoted(
      CPLEscapeString(text.data(), static_cast<int>(text.size()), CPLES_CSV), VSIFree);
  return quoted.get();
}

}  // namespace burnscape
