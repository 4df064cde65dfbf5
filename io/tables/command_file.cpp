#include "io/tables/command_file.hpp"

#include <iomanip>

namespace burnscape {

std::vector<RunCommand> parse_command_file(const std::string& text) {
  std::vector<RunCommand> commands;
  for (LineReader line({}, text); line.next();) {
    std::istringstream stream(line.text());
    std::vector<std::string> words;
    for (std::string word; stream >> std::quoted(word, '"', '\0') && !word.starts_with('#');)
      words.push_back(word);
    if ((words.size() != 4 && words.size() != 6) ||
        !is_among(extension_of({words[0]}), {".lcp", ".tif", ".tiff"}) || words[0].ends_with(':') ||
        !parse_number(words.back()))
      continue;
    const auto named = [&](std::size_t index) {
      return words.size() == 6 && words[index] != "0" ? words[index] : "";
    };
    commands.push_back({line.number(), words[0], words[1], named(2), named(3)});
  }
  return commands;
}

}  // namespace burnscape
