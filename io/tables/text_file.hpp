#pragma once

#include <sstream>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/errors.hpp"
#include "model/case.hpp"

namespace burnscape {

/// A FileError reports bad input in a file. The message follows the key and the path, as in "case.yaml:3:
/// landscape.fuel: fuel.tif has no bands", so it begins with a space or a colon.
struct FileError : InputError {
  template <class... Args>
  FileError(const InputFile& file, fmt::format_string<Args...> message, Args&&... args)
      : InputError(file.setting + (file.setting.empty() ? "" : ": ") + file.path +
                   fmt::format(message, std::forward<Args>(args)...)) {}
};

/// Confines the process's inputs to a folder: `is_allowed` is then false for any path that leads out of it,
/// even through symbolic links.
void confine_inputs(const std::string& folder);
bool is_allowed(const std::string& path);

/// Throws FileError if a file does not exist, or is not allowed.
void require_file(const InputFile& file);

/// Returns the file that a line of an index file names. Such a path is often from another machine, so if it
/// leads nowhere the file is looked for beside the index.
InputFile file_named_in(const InputFile& index, int line, std::string name);

/// Returns a file's extension in lower case, with its dot.
std::string extension_of(const InputFile& file);

/// Returns a UTF-8 file's text, without a byte-order mark and with "\n" for every kind of line ending.
std::string read_text(const InputFile& file, std::size_t max_bytes);

/// Returns the values on a line, up to any "#". Blanks, semicolons and commas separate values, but a comma
/// before a digit is a decimal comma if the line has another separator.
std::vector<std::string> split_values(std::string line);

/// Returns whether a line's values are a title: they include a word, and fewer than four numbers.
bool is_title(const std::vector<std::string>& values);

/// Returns whether `text`, in any letter case, is one of the lower-case `words`.
bool is_among(std::string_view text, std::initializer_list<std::string_view> words);

/// A LineReader steps through the lines of a file's text, and counts them so that errors can name the line.
class LineReader {
 public:
  LineReader(InputFile file, const std::string& text) : file_(std::move(file)), stream_(text) {}

  /// Moves to the next line. Returns false at the end.
  bool next() {
    ++number_;
    return !std::getline(stream_, text_).fail();
  }
  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::vector<std::string> values() const { return split_values(text_); }

  template <class... Args>
  [[noreturn]] void reject(fmt::format_string<Args...> message, Args&&... args) const {
    throw FileError(file_, ":{}: {}", number_, fmt::format(message, std::forward<Args>(args)...));
  }

 private:
  InputFile file_;
  std::istringstream stream_;
  std::string text_;
  int number_ = 0;
};

}  // namespace burnscape
