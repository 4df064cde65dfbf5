#pragma once

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace burnscape {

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

/// 1234567 as "1,234,567".
std::string with_thousands(std::int64_t value);

/// "340 MB", "2.5 GB"; rounded up.
std::string format_size(double bytes);

/// "1 fire", "1,200 fires".
std::string counted(std::int64_t count, std::string_view noun);

/// A finite number that is the whole of `text`, with a decimal point or a decimal comma. A comma that could
/// be separating thousands (1,200) gives nothing unless `comma_is_decimal`.
std::optional<double> parse_number(std::string_view text, bool comma_is_decimal = false);

/// The candidate that takes the fewest edits to reach from `word`.
std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace burnscape
