#pragma once

#include <functional>
#include <optional>

#include "io/tables/text_file.hpp"

namespace burnscape {

/// A ColumnIndex is the position of a column that a table may lack.
using ColumnIndex = std::optional<std::size_t>;

/// Returns only the letters and digits of a name, in lower case.
std::string squeezed_name(std::string_view name);

/// A Header holds a table's column names, in lower case and with "_" for blanks and hyphens.
class Header {
 public:
  Header() = default;
  explicit Header(std::vector<std::string> names);

  /// Returns the index of the column with the earliest of `names` that the header has.
  [[nodiscard]] ColumnIndex find(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Returns the names of all columns but the `used` ones and those that have no name.
  [[nodiscard]] std::vector<std::string> unused_names(const std::vector<ColumnIndex>& used) const;

 private:
  std::vector<std::string> names_;
};

/// A Table reads a CSV file, as people and spreadsheets save it, a row at a time. It skips titles above the
/// header, empty rows and rows that start with "#", and learns the separator from the header.
class Table {
 public:
  using Recognise = std::function<bool(const Header&)>;

  /// Takes the first line that `is_header` accepts. If there is none, the error says what is `wanted`.
  Table(const InputFile& file, const Recognise& is_header, std::string_view wanted);
  Table(InputFile file, std::string text, const Recognise& is_header, std::string_view wanted);

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] const Header& header() const { return header_; }
  /// Returns the index of a required column. Throws FileError if the table lacks it.
  [[nodiscard]] std::size_t column(std::string_view name) const;

  /// Moves to the next row, whose values the functions below return. Returns false at the end.
  bool next_row();
  [[nodiscard]] int line() const { return row_line_; }
  [[nodiscard]] std::string_view text(std::size_t column) const;
  [[nodiscard]] double number(std::size_t column, double lowest = -1e300, double highest = 1e300) const;
  [[nodiscard]] int whole_number(std::size_t column) const;
  /// Returns a direction that is written as 0 to 360 degrees, or as a compass point.
  [[nodiscard]] double direction_deg(std::size_t column) const;

  /// Throws FileError if the row is a spreadsheet's row of totals, which would pass for one more entry.
  void refuse_totals() const;
  /// Throws a FileError that quotes the row's value in a column, and says how to fix it.
  [[noreturn]] void reject(std::size_t column, const std::string& fix) const;

 private:
  struct Cursor {
    std::size_t at = 0;
    int line = 1;
  };

  bool find_header(const Recognise& is_header);
  /// Reads one record into `fields_`. Returns false if the text ends inside quotes.
  bool read_record();
  /// Reads the rows of a table with semicolons, which may have either decimal mark, to learn which it has.
  void find_decimal_mark();

  InputFile file_;
  std::string text_;
  Cursor cursor_;
  int row_line_ = 0;
  char separator_ = ',';
  bool comma_is_decimal_ = false;
  std::vector<bool> point_is_doubtful_;  ///< For each column, whether 1.200 could mean 1200.
  Header header_;
  std::vector<std::string> fields_;
};

}  // namespace burnscape
