#include "io/text/text_file.hpp"

#include <filesystem>
#include <fstream>

namespace burnscape {

void require_file(const InputFile& file) {
  std::error_code error;
  if (std::filesystem::exists(file.path, error)) return;
  refuse_file(file, " does not exist; correct the path",
              file.setting.empty() ? "" : ", which is relative to the case file");
}

std::string read_text(const InputFile& file, std::size_t most_bytes) {
  require_file(file);
  std::ifstream stream(file.path, std::ios::binary);
  if (!stream || std::filesystem::is_directory(file.path)) {
    refuse_file(file, " cannot be read; name a file that you have permission to read");
  }
  std::string text;
  for (char letter = 0, previous = 0; stream.get(letter); previous = letter) {
    if (letter == '\0') refuse_file(file, " is not UTF-8 text; save it as plain text in UTF-8");
    if (text.size() == most_bytes)
      refuse_file(file, " is longer than the limit of ", most_bytes >> 20, " MB");
    if (letter != '\n' || previous != '\r') text.push_back(letter == '\r' ? '\n' : letter);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace burnscape
