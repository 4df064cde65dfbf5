#pragma once

#include <optional>

#include "base/calendar.hpp"
#include "io/tables/table.hpp"

namespace burnscape {

/// The columns of a table that date its rows: one of timestamps, a date's and a time's, or a column for each
/// of year, month, day and hour.
class TimeColumns {
 public:
  /// Whether a header has any of those forms.
  static bool are_in(const Header& header);

  /// Both look through the rows that follow, to learn whether days or months come first and whether a clock
  /// counts hours. `usual_order` holds where no row shows the order.
  explicit TimeColumns(const Table& table, DayOrder usual_order = DayOrder::unknown);
  TimeColumns(const Table& table, std::size_t timestamps);

  [[nodiscard]] std::vector<std::optional<std::size_t>> used() const;
  /// Whether the present row has no date at all.
  [[nodiscard]] bool is_blank(const Table& table) const {
    return table.text(columns_.date.value_or(0)).empty();
  }
  [[nodiscard]] Timestamp read(const Table& table) const;

 private:
  struct Columns {
    std::optional<std::size_t>
        date;  ///< Of whole dates or timestamps; or of the year, where there is a month.
    std::optional<std::size_t> month;
    std::optional<std::size_t> day;
    std::optional<std::size_t> clock;
    std::optional<std::size_t> minute;
    std::optional<std::size_t> zone;
  };

  TimeColumns(Table table, Columns columns, DayOrder usual_order);
  static Columns columns_in(const Header& header);
  [[nodiscard]] std::string clock_text(const Table& table) const;
  [[nodiscard]] std::string text_in(const Table& table) const;

  Columns columns_;
  DayOrder order_ = DayOrder::unknown;
  bool counts_hours_ = false;  ///< The clock's 14 is 14:00, and not 0014.
  bool is_utc_ = false;        ///< A heading says so.
};

}  // namespace burnscape
