#pragma once

#include "base/calendar.hpp"
#include "io/tables/table.hpp"

namespace burnscape {

/// TimeColumns reads the time of each row of a table. The time stands in one column of timestamps, in a date
/// and a time column, or in a column for each of year, month, day and hour.
class TimeColumns {
 public:
  /// Returns whether a header has time columns in any of the three forms.
  static bool are_in(const Header& header);

  /// Both constructors scan the remaining rows to learn whether days or months come first, and whether the
  /// time of day is in whole hours. `usual_order` applies if no row shows the order.
  explicit TimeColumns(const Table& table, DayOrder usual_order = DayOrder::unknown);
  TimeColumns(const Table& table, std::size_t timestamps, DayOrder usual_order = DayOrder::unknown);

  [[nodiscard]] std::vector<ColumnIndex> used() const;
  /// Returns whether the table's current row has no date.
  [[nodiscard]] bool is_blank(const Table& table) const {
    return table.text(columns_.date.value_or(0)).empty();
  }
  [[nodiscard]] Timestamp read(const Table& table) const;

 private:
  struct Columns {
    ColumnIndex date;  ///< Holds dates or timestamps; or the year, if there is a `month`.
    ColumnIndex month;
    ColumnIndex day;
    ColumnIndex clock;
    ColumnIndex minute;
    ColumnIndex zone;
  };

  TimeColumns(Table table, Columns columns, DayOrder usual_order);
  static Columns columns_in(const Header& header);
  [[nodiscard]] std::string clock_text(const Table& table) const;
  [[nodiscard]] std::string text_in(const Table& table) const;

  Columns columns_;
  DayOrder order_ = DayOrder::unknown;
  bool counts_hours_ = false;  ///< A time of day of 14 means 14:00, and not 00:14.
  bool is_utc_ = false;        ///< A column's name says that the times are in UTC.
};

}  // namespace burnscape
