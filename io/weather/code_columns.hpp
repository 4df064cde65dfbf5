#pragma once

#include "io/tables/table.hpp"
#include "model/fire_weather.hpp"

namespace burnscape {

/// CodeColumns read the Canadian fire weather codes in a table, under the names that Prometheus and Burn-P3
/// use.
class CodeColumns {
 public:
  explicit CodeColumns(const Header& header)
      : ffmc_(find(header, {"hffmc", "ffmc", "finefuelmoisturecode"})),
        bui_(find(header, {"bui", "buildupindex"})),
        dmc_(find(header, {"dmc", "duffmoisturecode"})),
        dc_(find(header, {"dc", "droughtcode"})) {
    // The other indices follow from these.
    for (const char* name :
         {"ffmc", "isi", "hisi", "fwi", "hfwi", "dsr", "initialspreadindex", "fireweatherindex"})
      used_.push_back(find(header, {name}));
  }

  [[nodiscard]] const std::vector<ColumnIndex>& used() const { return used_; }

  /// Returns the current row's codes. Those that it lacks are `inherited`.
  [[nodiscard]] FireCodes read(const Table& table) const {
    const auto code = [&](ColumnIndex column, double highest) {
      return column && !table.text(*column).empty() ? std::optional(table.number(*column, 0, highest))
                                                    : std::nullopt;
    };
    if (const std::optional<double> bui = code(bui_, highest_code))
      return StartingCodes{code(ffmc_, highest_ffmc), bui}.codes();
    return StartingCodes{code(ffmc_, highest_ffmc), {}, code(dmc_, highest_code), code(dc_, highest_code)}
        .codes();
  }

  /// Returns the column whose `squeezed_name` is the earliest of `names`.
  static ColumnIndex find(const Header& header, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      const auto found = std::ranges::find(header.names(), name, squeezed_name);
      if (found != header.names().end()) return found - header.names().begin();
    }
    return std::nullopt;
  }

 private:
  ColumnIndex ffmc_;
  ColumnIndex bui_;
  ColumnIndex dmc_;
  ColumnIndex dc_;
  std::vector<ColumnIndex> used_{ffmc_, bui_, dmc_, dc_};
};

}  // namespace burnscape
