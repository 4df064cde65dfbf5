#pragma once

#include "base/quantity.hpp"
#include "io/tables/table.hpp"
#include "io/tables/text_file.hpp"

namespace burnscape {

/// A quantity whose unit ends its column's name (speed_kmh) or, as in WindNinja, has a column of its own.
class QuantityColumn {
 public:
  QuantityColumn(const Header& header, std::initializer_list<std::string_view> names, Dimension dimension)
      : dimension_(dimension) {
    for (const std::string_view name : names) {
      for (std::size_t column = 0; column < header.names().size() && !values_; ++column) {
        const std::string_view heading = header.names()[column];
        if (!heading.starts_with(concat(name, "_"))) continue;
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

  [[nodiscard]] std::optional<std::size_t> index() const { return values_; }
  [[nodiscard]] bool exists() const { return values_.has_value(); }
  [[nodiscard]] bool lacks_unit() const { return has_bare_column_ && !exists(); }

  /// In SI; nothing where there is no such column, or the row leaves it empty and may.
  [[nodiscard]] std::optional<double> read(const Table& table, double lowest, double highest,
                                           bool required = false) const {
    if (!values_ || (!required && table.text(*values_).empty())) return std::nullopt;
    const std::optional<double> unit = unit_ ? unit_ : parse_unit(table.text(units_), dimension_);
    if (!unit) table.reject(units_, "use one of " + usual_units(dimension_));
    return table.number(*values_, lowest / *unit, highest / *unit) * *unit;
  }

 private:
  Dimension dimension_;
  std::optional<std::size_t> values_;
  std::size_t units_ = 0;
  std::optional<double> unit_;
  bool has_bare_column_ = false;
};

}  // namespace burnscape
