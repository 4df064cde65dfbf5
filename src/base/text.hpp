#pragma once

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace burnscape {

/// Streams its arguments into one string. Floating-point numbers get 10 significant digits.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.precision(10);
  (text << ... << parts);
  return text.str();
}

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string joined(const std::vector<std::string>& words, std::string_view separator = ", ");

/// Formats 1234567 as "1,234,567".
std::string with_thousands(std::int64_t value);

/// Formats a size as "340 MB" or "2.5 GB", rounded up.
std::string format_size(double bytes);
/// Formats a duration as "3.2 s", "4 min 10 s" or "2 h 05 min".
std::string format_duration(double seconds);

/// Formats a count and its noun, as in "1 fire" and "1,200 fires".
std::string counted(std::int64_t count, std::string_view noun);

/// Returns whether the point or comma at the index `mark` of a number could stand between thousands, as in
/// 1,200.
bool could_separate_thousands(std::string_view digits, std::size_t mark);
/// Parses the whole of `text` as a finite number, with a decimal point or a decimal comma. A comma that could
/// be separating thousands (1,200) gives nothing unless `comma_is_decimal`.
std::optional<double> parse_number(std::string_view text, bool comma_is_decimal = false);

/// Returns the candidate that takes the fewest edits to reach from `word`, to suggest for a misspelling.
std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace burnscape
