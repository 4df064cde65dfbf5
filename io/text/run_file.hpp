#pragma once

#include <vector>

#include "core/input_file.hpp"

namespace burnscape {

/// One `Key: value` of a run file of Randig, FConstMTT, MTT or FlamMap.
struct RunEntry {
  int line = 0;
  std::string spelling;
  std::string key;  ///< In lower case, without underscores.
  std::string value;
  std::string rows;  ///< The lines that follow, up to the next key.
};

std::vector<RunEntry> parse_run_file(const std::string& text);

/// The text of a table that is a file of its own or, in a run file, stands under a key. Lines keep their
/// numbers.
std::string read_table_text(const InputFile& file, std::string_view key);

}  // namespace burnscape
