#include "base/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <iomanip>
#include <numeric>

namespace burnscape {
namespace {

/// Returns the Levenshtein distance.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = costs[j];
      costs[j] = std::min({replaced, costs[j] + 1, costs[j - 1] + 1});
    }
  }
  return costs.back();
}

/// Removes thousands marks from a number with both a point and a comma. The last mark is the decimal one.
void drop_thousands_marks(std::string& digits) {
  if (digits.find('.') == std::string::npos || digits.find(',') == std::string::npos) return;
  std::size_t at = digits.find_last_of(".,");
  const char thousands_mark = digits[at] == '.' ? ',' : '.';
  digits[at] = '.';
  for (; at > 4 && digits[at - 4] == thousands_mark; at -= 4) digits.erase(at - 4, 1);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
  std::string result;
  for (std::size_t i = 0; i < words.size(); ++i) result.append(i > 0 ? separator : "").append(words[i]);
  return result;
}

std::string with_thousands(std::int64_t value) {
  std::string digits = std::to_string(value);
  const int first = value < 0 ? 1 : 0;
  for (int at = static_cast<int>(digits.size()) - 3; at > first; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string format_duration(double seconds) {
  const std::int64_t whole = std::llround(seconds);
  if (whole < 60) return concat(std::fixed, std::setprecision(1), seconds, " s");
  if (whole < 3600) return concat(whole / 60, " min ", std::setfill('0'), std::setw(2), whole % 60, " s");
  return concat(whole / 3600, " h ", std::setfill('0'), std::setw(2), whole / 60 % 60, " min");
}

std::string format_size(double bytes) {
  return bytes < 1e9 ? concat(std::ceil(bytes / 1e6), " MB") : concat(std::ceil(bytes / 1e8) / 10, " GB");
}

std::string counted(std::int64_t count, std::string_view noun) {
  return concat(with_thousands(count), " ", noun, count == 1 ? "" : "s");
}

bool could_separate_thousands(std::string_view digits, std::size_t mark) {
  const std::size_t first = digits.starts_with('-') || digits.starts_with('+') ? 1 : 0;
  return mark < digits.size() && digits.size() - mark == 4 && mark > first && mark - first <= 3 &&
         digits[first] != '0';
}

std::optional<double> parse_number(std::string_view text, bool comma_is_decimal) {
  std::string digits(trimmed(text));
  if (digits.starts_with('+')) digits.erase(0, 1);
  // Tables that are copied from a report have the minus sign of print.
  if (constexpr std::string_view minus = "\u2212"; digits.starts_with(minus))
    digits.replace(0, minus.size(), "-");
  drop_thousands_marks(digits);
  if (const std::size_t comma = digits.find(','); comma != std::string::npos) {
    if (!comma_is_decimal && could_separate_thousands(digits, comma)) return std::nullopt;
    digits[comma] = '.';
  }
  double value = 0;
  const char* end = digits.data() + digits.size();
  const auto parsed = std::from_chars(digits.data(), end, value);
  if (parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_compared = 64;
  const std::string_view start = word.substr(0, longest_compared);
  // A word that is part of a candidate ("speed" of "wind_speed") is nearer than its edit count says.
  const auto distance = [&](const std::string& candidate) {
    return start.size() > 2 && candidate.find(start) != std::string::npos ? 1
                                                                          : edit_distance(start, candidate);
  };
  return candidates.empty() ? "" : *std::ranges::min_element(candidates, {}, distance);
}

}  // namespace burnscape
