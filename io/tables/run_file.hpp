#pragma once

#include <vector>

#include "base/input_file.hpp"

namespace burnscape {

/// One `Key: value` of a run file of Randig, FConstMTT, MTT or FlamMap.
struct RunEntry {
  int line = 0;
  std::string spelling;
  std::string key;  ///< In lower case, without underscores.
  std::string value;
  std::string rows;  ///< The lines that follow, up to the next key.
};

/// Returns the key with which a line begins, as `RunEntry::key` spells it. Empty for a line that has none.
std::string key_on(std::string_view line);

std::vector<RunEntry> parse_run_file(const std::string& text);

/// A table that is a file of its own, or stands under a key in a run file.
struct RunTable {
  std::string rows;  ///< Lines keep their numbers.
  std::string
      units;  ///< The value of the run file's key for the table's units, in lower case. It may be empty.
};

RunTable table_within(const std::string& text, std::string_view key, std::string_view units_key = "");
RunTable read_table(const InputFile& file, std::string_view key, std::string_view units_key = "");

}  // namespace burnscape
