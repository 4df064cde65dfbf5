#include "io/tables/run_file.hpp"

namespace burnscape {

std::string key_on(std::string_view line) {
  const std::size_t colon = line.find(':');
  if (colon == std::string::npos) return "";
  std::string key = lower_case(trimmed(line.substr(0, colon)));
  std::erase(key, '_');
  const bool is_word =
      !key.empty() && std::isalpha(static_cast<unsigned char>(key[0])) != 0 &&
      std::ranges::all_of(key, [](unsigned char letter) { return std::isalnum(letter) != 0; });
  return is_word ? key : "";
}

std::vector<RunEntry> parse_run_file(const std::string& text) {
  std::vector<RunEntry> entries;
  for (LineReader line({}, text); line.next();) {
    const std::string& content = line.text();
    if (const std::string key = key_on(content); !key.empty()) {
      const std::size_t colon = content.find(':');
      entries.push_back({line.number(), std::string(trimmed(content.substr(0, colon))), key,
                         std::string(trimmed(content.substr(colon + 1)))});
    } else if (!entries.empty()) {
      entries.back().rows += content + "\n";
    }
  }
  return entries;
}

RunTable table_within(const std::string& text, std::string_view key, std::string_view units_key) {
  const std::vector<RunEntry> entries = parse_run_file(text);
  const auto table = std::ranges::find(entries, key, &RunEntry::key);
  if (table == entries.end()) return {text};
  const auto units = std::ranges::find(entries, units_key, &RunEntry::key);
  RunTable result{std::string(table->line, '\n') + table->rows,
                  units != entries.end() ? lower_case(units->value) : ""};
  // The key for the units may stand between the table's key and its rows.
  if (units != entries.end() && units == table + 1) result.rows += "\n" + units->rows;
  return result;
}

RunTable read_table(const InputFile& file, std::string_view key, std::string_view units_key) {
  return table_within(read_text(file, std::size_t{4} << 20), key, units_key);
}

}  // namespace burnscape
