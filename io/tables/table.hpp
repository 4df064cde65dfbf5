#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "io/tables/text_file.hpp"

namespace burnscape {

/// Returns only the letters and digits of a name, in lower case.
std::string squeezed_name(std::string_view name);

/// Column names, in lower case with "_" for blanks and hyphens.
class Header {
 public:
  Header() = default;
  explicit Header(std::vector<std::string> names);

  /// The column that has the first of these names to occur.
  [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Of the named columns that are not among these.
  [[nodiscard]] std::vector<std::string> names_beside(
      const std::vector<std::optional<std::size_t>>& columns) const;

 private:
  std::vector<std::string> names_;
};

/// A CSV file as people and spreadsheets save it, read a row at a time. Titles above the header, empty rows
/// and rows that start with "#" are passed over, and the header shows which separator is in use.
class Table {
 public:
  using Recognise = std::function<bool(const Header&)>;

  /// `wanted` describes the header, for the message when there is none.
  Table(const InputFile& file, const Recognise& is_header, std::string_view wanted);
  Table(InputFile file, std::string text, const Recognise& is_header, std::string_view wanted);

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] const Header& header() const { return header_; }
  /// Refuses a table without the column.
  [[nodiscard]] std::size_t column(std::string_view name) const;

  /// False at the end.
  bool next_row();
  [[nodiscard]] int line() const { return row_line_; }
  [[nodiscard]] std::string_view text(std::size_t column) const;
  [[nodiscard]] double number(std::size_t column, double lowest = -1e300, double highest = 1e300) const;
  [[nodiscard]] int whole_number(std::size_t column) const;
  /// From 0 to 360, or a compass point.
  [[nodiscard]] double direction_deg(std::size_t column) const;

  /// For tables in which a spreadsheet's last row would pass for one more entry.
  void refuse_totals() const;
  /// Refuses the current row's value in a column.
  [[noreturn]] void reject(std::size_t column, const std::string& fix) const;

 private:
  struct Cursor {
    std::size_t at = 0;
    int line = 1;
  };

  bool find_header(const Recognise& is_header);
  /// Reads one record into `fields_`; false when it ends inside quotes.
  bool read_record();

  InputFile file_;
  std::string text_;
  Cursor cursor_;
  int row_line_ = 0;
  char separator_ = ',';
  Header header_;
  std::vector<std::string> fields_;
};

}  // namespace burnscape
