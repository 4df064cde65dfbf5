#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/errors.hpp"
#include "model/case.hpp"

namespace burnscape {

/// Bad input in a file. The message follows the key and the path, as in
/// "case.yaml:3: landscape.fuel: fuel.tif has no bands", so it begins with a space or a colon.
struct FileError : InputError {
  template <class... Args>
  FileError(const InputFile& file, fmt::format_string<Args...> message, Args&&... args)
      : InputError(file.setting + (file.setting.empty() ? "" : ": ") + file.path +
                   fmt::format(message, std::forward<Args>(args)...)) {}
};

/// Refuses a file: "case.yaml:3: landscape.fuel: fuel.tif <parts>".
template <class... Parts>
[[noreturn]] void refuse_file(const InputFile& file, const Parts&... parts) {
  refuse(file.setting, file.setting.empty() ? "" : ": ", file.path, parts...);
}

/// From now on `require_file` also refuses a path that leads out of a folder, by whatever links.
void confine_inputs(const std::string& folder);
bool is_allowed(const std::string& path);

/// Refuses a path at which there is nothing.
void require_file(const InputFile& file);

/// Returns a file that a line of an index names. The path is often that of another machine, with the file
/// itself beside the index.
InputFile file_named_in(const InputFile& index, int line, std::string name);

/// In lower case, with its dot.
std::string extension_of(const InputFile& file);

/// A UTF-8 file's text, with no byte-order mark and with "\n" ending every line.
std::string read_text(const InputFile& file, std::size_t max_bytes);

/// The values on a line, up to any "#". Blanks or semicolons separate values. So do commas, except those that
/// stand between two digits on a line that has another separator.
std::vector<std::string> split_values(std::string line);

/// Whether those are words, with few numbers among them.
bool is_title(const std::vector<std::string>& values);

}  // namespace burnscape
