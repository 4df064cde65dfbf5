#pragma once

#include "base/quantity.hpp"
#include "io/tables/table.hpp"

namespace burnscape {

/// A QuantityColumn is a column of numbers with a unit. The unit ends the column's name, as in speed_kmh, or
/// stands in a column of its own, as in WindNinja's speed_units.
class QuantityColumn {
 public:
  QuantityColumn(const Header& header, std::initializer_list<std::string_view> names, Dimension dimension)
      : dimension_(dimension) {
    for (const std::string_view name : names) {
      for (std::size_t column = 0; column < header.names().size() && !values_; ++column) {
        const std::string_view heading = header.names()[column];
        if (!heading.starts_with(std::string(name) + "_")) continue;
        const std::string_view suffix = heading.substr(name.size() + 1);
        if (suffix.starts_with("unit")) {
          values_ = header.find({name});
          units_ = column;
        } else if (const std::optional<double> unit =
                       parse_unit(suffix == "ms" ? "m/s" : suffix, dimension)) {
          unit_ = unit;
          values_ = column;
        }
      }
      has_bare_column_ = has_bare_column_ || header.find({name});
    }
  }

  [[nodiscard]] ColumnIndex index() const { return values_; }
  [[nodiscard]] bool exists() const { return values_.has_value(); }
  [[nodiscard]] bool lacks_unit() const { return has_bare_column_ && !exists(); }
  /// Returns the row's value as it is written, or "" if the column is absent.
  [[nodiscard]] std::string_view text(const Table& table) const {
    return values_ ? table.text(*values_) : "";
  }

  /// Returns the row's value in SI units, or nothing if the column is absent, or empty and not `required`.
  [[nodiscard]] std::optional<double> read(const Table& table, double lowest, double highest,
                                           bool required = false) const {
    if (!values_ || (!required && table.text(*values_).empty())) return std::nullopt;
    const std::optional<double> unit = unit_ ? unit_ : parse_unit(table.text(units_), dimension_);
    if (!unit) table.reject(units_, "use one of " + usual_units(dimension_));
    return table.number(*values_, lowest / *unit, highest / *unit) * *unit;
  }

 private:
  Dimension dimension_;
  ColumnIndex values_;
  std::size_t units_ = 0;
  std::optional<double> unit_;
  bool has_bare_column_ = false;
};

}  // namespace burnscape
