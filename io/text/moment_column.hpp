#pragma once

#include <optional>

#include "core/calendar.hpp"
#include "io/text/table.hpp"

namespace burnscape {

/// The moments in a table, from one column or from a date's and a time's.
class MomentColumn {
 public:
  /// Looks through the rows that follow for a date that shows whether days or months come first.
  MomentColumn(Table table, std::size_t column, std::optional<std::size_t> clock = {})
      : column_(column), clock_(clock.value_or(column)) {
    while (order_ == DayOrder::unknown && table.next_row()) {
      const bool day_first = parse_moment(text_in(table), DayOrder::day_first).has_value();
      if (day_first != parse_moment(text_in(table), DayOrder::month_first).has_value())
        order_ = day_first ? DayOrder::day_first : DayOrder::month_first;
      if (parse_number(table.text(column).substr(0, 4)) >= 1000) break;
    }
  }

  [[nodiscard]] std::size_t index() const { return column_; }

  [[nodiscard]] double read(const Table& table) const {
    const std::optional<double> moment_s = parse_moment(text_in(table), order_);
    if (moment_s) return *moment_s;
    if (clock_ != column_ && !parse_clock(table.text(clock_)))
      table.reject(clock_, "write a time of day, as in 14:00");
    table.reject(column_, moment_advice(text_in(table)));
  }

 private:
  [[nodiscard]] std::string text_in(const Table& table) const {
    if (clock_ == column_) return std::string(table.text(column_));
    const std::optional<double> clock_s = parse_clock(table.text(clock_));
    return concat(table.text(column_), " ", clock_s ? spoken_clock(*clock_s) : "?");
  }

  std::size_t column_;
  std::size_t clock_;
  DayOrder order_ = DayOrder::unknown;
};

}  // namespace burnscape
