#include "io/tables/table.hpp"

#include <algorithm>
#include <cmath>

#include "base/quantity.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_table_bytes = std::size_t{1} << 30;
constexpr int max_title_lines = 100;

/// Returns whether a first field starts a comment. Spreadsheet errors such as #N/A and #DIV/0! do not.
bool is_comment(std::string_view field) {
  const bool is_error = field.size() > 2 && std::isupper(static_cast<unsigned char>(field[1])) != 0 &&
                        field.find_first_of(" abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
  return field.starts_with('#') && !is_error;
}

bool is_empty(const std::string& field) { return trimmed(field).empty(); }

}  // namespace

std::string squeezed_name(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return letters;
}

Header::Header(std::vector<std::string> names) : names_(std::move(names)) {
  for (std::string& name : names_) {
    name = lower_case(trimmed(name));
    std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  }
}

ColumnIndex Header::find(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(names_, name);
    if (found != names_.end()) return found - names_.begin();
  }
  return std::nullopt;
}

std::vector<std::string> Header::unused_names(const std::vector<ColumnIndex>& used) const {
  std::vector<std::string> others;
  for (std::size_t index = 0; index < names_.size(); ++index) {
    if (std::ranges::count(used, std::optional(index)) == 0 && !names_[index].empty())
      others.push_back(names_[index]);
  }
  return others;
}

Table::Table(const InputFile& file, const Recognise& is_header, std::string_view wanted)
    : Table(file, read_text(file, max_table_bytes), is_header, wanted) {}

Table::Table(InputFile file, std::string text, const Recognise& is_header, std::string_view wanted)
    : file_(std::move(file)), text_(std::move(text)) {
  if (!find_header(is_header)) throw FileError(file_, " has no header row that names {}; add one", wanted);
  std::vector<std::string> names = header_.names();
  std::erase(names, "");
  std::ranges::sort(names);
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end())
    throw FileError(file_, ":{}: two columns are named {}; rename or remove one", row_line_, *twice);
  point_is_doubtful_.resize(header_.names().size());
  if (separator_ == ';') find_decimal_mark();
}

void Table::find_decimal_mark() {
  const Cursor first_row = cursor_;
  const int header_line = row_line_;
  bool has_point = false;
  bool has_comma = false;
  std::vector<bool> has_whole_number(header_.names().size());
  while (cursor_.at < text_.size() && read_record()) {
    for (std::size_t column = 0; column < std::min(fields_.size(), has_whole_number.size()); ++column) {
      const std::string_view digits = text(column);
      const std::size_t mark = digits.find_last_of(".,");
      if (!parse_number(digits, true) || could_separate_thousands(digits, mark)) continue;
      if (mark == std::string_view::npos) {
        has_whole_number[column] = true;
      } else {
        (digits[mark] == '.' ? has_point : has_comma) = true;
      }
    }
  }
  comma_is_decimal_ = has_comma || !has_point;
  for (std::size_t column = 0; column < has_whole_number.size(); ++column)
    point_is_doubtful_[column] = !has_point && (has_comma || has_whole_number[column]);
  cursor_ = first_row;
  row_line_ = header_line;
}

bool Table::find_header(const Recognise& is_header) {
  for (Cursor start; start.at < text_.size() && start.line <= max_title_lines;) {
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      cursor_ = start;
      separator_ = separator;
      read_record();
      header_ = Header(fields_);
      // Blanks separate columns only if no other separator follows; otherwise the line is a title.
      const bool is_prose = separator == ' ' && text_.find_first_of(",;\t|", cursor_.at) != std::string::npos;
      if (is_header(header_) && !is_prose) return true;
    }
    start = {std::min(text_.find('\n', start.at), text_.size()) + 1, start.line + 1};
  }
  return false;
}

bool Table::read_record() {
  row_line_ = cursor_.line;
  fields_.assign(1, "");
  bool quoted = false;
  while (cursor_.at < text_.size()) {
    const char letter = text_[cursor_.at++];
    if (letter == '\n') ++cursor_.line;
    if (letter == '"' && quoted && text_[cursor_.at] == '"') {
      fields_.back().push_back(text_[cursor_.at++]);
    } else if (letter == '"' && (quoted || is_empty(fields_.back()))) {
      quoted = !quoted;
    } else if (quoted || (letter != separator_ && letter != '\n')) {
      fields_.back().push_back(letter);
    } else if (letter == '\n') {
      break;
    } else if (separator_ != ' ' || !fields_.back().empty()) {
      fields_.emplace_back();
    }
  }
  return !quoted;
}

std::size_t Table::column(std::string_view name) const {
  const ColumnIndex found = header_.find({name});
  if (!found) throw FileError(file_, " has no column {}; add it", name);
  return *found;
}

void Table::refuse_totals() const {
  for (std::size_t column = 0; column < fields_.size(); ++column) {
    std::string word = lower_case(text(column));
    std::erase(word, ':');
    if (is_among(word, {"total", "totals", "grand total", "sum"})) reject(column, "remove the row of totals");
  }
}

bool Table::next_row() {
  while (cursor_.at < text_.size()) {
    if (!read_record())
      throw FileError(file_, ":{}: a quotation mark is never closed; close or remove it", row_line_);
    while (!fields_.empty() && is_empty(fields_.back())) fields_.pop_back();
    if (fields_.empty() || is_comment(trimmed(fields_.front()))) continue;
    if (fields_.size() > header_.names().size())
      throw FileError(file_,
                      ":{}: the row has {} values and the header {}; write numbers with a decimal point and "
                      "no other separator",
                      row_line_, fields_.size(), header_.names().size());
    return true;
  }
  return false;
}

std::string_view Table::text(std::size_t column) const {
  return column < fields_.size() ? trimmed(fields_[column]) : "";
}

double Table::number(std::size_t column, double lowest, double highest) const {
  std::string_view digits = text(column);
  if (header_.names()[column].ends_with("_pct") && digits.ends_with('%')) digits.remove_suffix(1);
  const std::optional<double> value = parse_number(digits, comma_is_decimal_);
  if (!value) reject(column, "write a number, with a decimal point and no other separator");
  if (point_is_doubtful_[column] && could_separate_thousands(digits, digits.find('.')))
    reject(column, "its point could separate thousands or decimals, so remove it, or make it a comma");
  if (*value < lowest || *value > highest)
    reject(column, fmt::format("use {:.10g} to {:.10g}", lowest, highest));
  return *value;
}

int Table::whole_number(std::size_t column) const {
  const double value = number(column, -2e9, 2e9);
  if (value != std::floor(value)) reject(column, "use a whole number");
  return static_cast<int>(value);
}

double Table::direction_deg(std::size_t column) const {
  const std::optional<double> degrees = parse_direction(text(column));
  if (!degrees || *degrees < 0 || *degrees > 360) reject(column, "use 0 to 360, or a compass point");
  return std::fmod(*degrees, 360);
}

void Table::reject(std::size_t column, const std::string& fix) const {
  throw FileError(file_, ":{}: {} is '{}'; {}", row_line_, header_.names()[column],
                  text(column).substr(0, 60), fix);
}

}  // namespace burnscape
