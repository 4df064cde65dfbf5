#pragma once

#include "io/tables/text_file.hpp"

namespace burnscape {

/// A RunEntry is one `Key: value` of a run file, which is the input of Randig, FConstMTT, MTT or FlamMap.
struct RunEntry {
  int line = 0;
  std::string spelling;  ///< The key as the file writes it.
  std::string key;       ///< The key in lower case, without underscores.
  std::string value;
  std::string rows;  ///< The lines that follow, up to the next key.
};

/// Returns the key that begins a line, spelt as in `RunEntry::key`, or "" if the line has none.
std::string key_on(std::string_view line);

std::vector<RunEntry> parse_run_file(const std::string& text);

/// A RunTable is a table that either fills a file, or stands under a key in a run file.
struct RunTable {
  std::string rows;   ///< The table's text, padded with empty lines so that lines keep their numbers.
  std::string units;  ///< The value of the run file's key for the table's units, in lower case, or "".
};

/// Both return the rows under `key` or, if there is no such key, the whole text.
RunTable table_within(const std::string& text, std::string_view key, std::string_view units_key = "");
RunTable read_table(const InputFile& file, std::string_view key, std::string_view units_key = "");

}  // namespace burnscape
