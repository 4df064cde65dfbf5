#include "io/weather/scenario_file.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "io/tables/quantity_column.hpp"
#include "io/tables/time_columns.hpp"
#include "io/weather/code_columns.hpp"
#include "io/weather/moisture_file.hpp"
#include "io/weather/observations.hpp"

namespace burnscape {
namespace {

class ScenarioReader {
 public:
  ScenarioReader(const InputFile& file, const ScenarioDefaults& defaults, CaseClock& clock)
      : file_(file),
        defaults_(defaults),
        clock_(clock),
        table_(
            file, [](const Header& header) { return weight_in(header).has_value(); }, "the column weight") {
    require_known_columns();
    if ((speed_.exists() || from_) && defaults.wind_is_from_files)
      throw FileError(file,
                      " gives winds, but weather.stream, wind.stations or wind.grids sets the wind; remove "
                      "one or the other");
    if (start_) starts_.emplace(table_, *start_);
    if (zone_ && !defaults.has_zones)
      throw FileError(file, " has a zone column; name a raster of zones in weather.zones");
    if (!zone_ && defaults.has_zones)
      throw FileError(file, " has no zone column, which weather.zones needs; add it");
  }

  std::vector<Scenario> read() {
    std::vector<Scenario> scenarios;
    while (table_.next_row()) {
      if (scenarios.size() == max_scenarios)
        throw FileError(file_, " has more than the limit of {}", counted(max_scenarios, "row"));
      table_.refuse_totals();
      scenarios.push_back(read_row());
    }
    if (std::ranges::none_of(scenarios, [](const Scenario& one) { return one.weight > 0; }))
      throw FileError(file_, " has no row with a weight above 0; add one");
    return scenarios;
  }

 private:
  static ColumnIndex weight_in(const Header& header) {
    return header.find({"weight", "probability", "weight_pct"});
  }
  /// Rejects unknown columns, since a misspelt one would leave every row with the case's default.
  void require_known_columns() const {
    std::vector<ColumnIndex> known{start_, weight_, from_, zone_, speed_.index(), duration_.index()};
    for (const MoistureClass& kind : moisture_classes)
      known.push_back(defaults_.is_fbp ? std::nullopt : column_of(kind, table_.header()));
    std::ranges::copy(codes_.used(), std::back_inserter(known));
    for (const char* remark : {"name", "label", "id", "scenario", "note", "notes", "comment", "comments",
                               "remarks", "description"})
      known.push_back(table_.header().find({remark}));
    if (const std::vector<std::string> others = table_.header().unused_names(known); !others.empty()) {
      throw FileError(file_,
                      " has the unknown or repeated column {}; use weight, wind_speed_kmh (or _mph, _ms), "
                      "wind_from_deg, duration_min (or _h), {}, zone, start, and name for your own words",
                      others.front(),
                      defaults_.is_fbp ? "ffmc, bui (or dmc and dc)"
                                       : "dead_1h, dead_10h, dead_100h, live_herb, live_woody");
    }
  }

  [[nodiscard]] bool is_filled(ColumnIndex column) const { return column && !table_.text(*column).empty(); }

  [[nodiscard]] double inherit(std::optional<double> from_weather, const char* key) const {
    if (!from_weather)
      throw FileError(file_, ":{}: the row has no {}, and nor has the case's weather; give it in one of them",
                      table_.line(), key);
    return *from_weather;
  }

  [[nodiscard]] double quantity(const QuantityColumn& column, double lowest, double highest,
                                std::optional<double> from_weather, const char* key) const {
    const std::optional<double> own = column.read(table_, lowest, highest);
    return own ? *own : inherit(from_weather, key);
  }

  [[nodiscard]] Scenario read_row() const {
    Scenario row{table_.number(weight_, 0, 1e15),
                 quantity(speed_, 0, fastest_wind_ms, defaults_.wind_speed_ms, "wind_speed")};
    if (is_filled(from_)) {
      row.wind_from_deg = table_.direction_deg(from_.value_or(0));
    } else if (row.wind_speed_ms > 0) {
      row.wind_from_deg = inherit(defaults_.wind_from_deg, "wind_from");
    }
    row.duration_s = quantity(duration_, 1, 366 * units::day, defaults_.duration_s, "duration");
    for (const MoistureClass& kind : moisture_classes) {
      const ColumnIndex column = column_of(kind, table_.header());
      row.moisture.*kind.member =
          column && is_filled(column)
              ? units::percent * table_.number(*column, kind.lowest_pct, kind.highest_pct)
              : inherit(defaults_.has_moisture ? std::optional(inherited) : std::nullopt, kind.name);
    }
    if (starts_ && is_filled(start_)) row.start_s = clock_.timestamp_of(starts_->read(table_));
    row.codes = codes_.read(table_);
    if (zone_) row.zone = table_.whole_number(*zone_);
    return row;
  }

  const InputFile& file_;
  const ScenarioDefaults& defaults_;
  CaseClock& clock_;
  Table table_;
  std::size_t weight_ = weight_in(table_.header()).value_or(0);
  QuantityColumn speed_{table_.header(), {"wind_speed"}, Dimension::speed};
  QuantityColumn duration_{table_.header(), {"duration"}, Dimension::time};
  ColumnIndex from_ = table_.header().find({"wind_from_deg", "wind_from"});
  ColumnIndex zone_ = table_.header().find({"zone"});
  ColumnIndex start_ = table_.header().find({"start", "start_time"});
  std::optional<TimeColumns> starts_;
  CodeColumns codes_{defaults_.is_fbp ? table_.header() : Header()};
};

}  // namespace

std::vector<Scenario> read_scenario_file(const InputFile& file, const ScenarioDefaults& defaults,
                                         CaseClock& clock) {
  return ScenarioReader(file, defaults, clock).read();
}

std::string scenario_file_text(const std::vector<Scenario>& scenarios, const Weather& weather) {
  std::vector<std::vector<std::string>> lines(scenarios.size() + 1);
  const auto add_column = [&](const std::string& name, auto is_needed, auto text_of) {
    if (std::ranges::none_of(scenarios, is_needed)) return;
    lines.front().push_back(name);
    for (std::size_t row = 0; row < scenarios.size(); ++row)
      lines[row + 1].push_back(text_of(scenarios[row]));
  };
  const auto digits = [](double value) { return fmt::format("{:.10g}", value); };
  const auto always = [](const Scenario& /*row*/) { return true; };
  const auto has_own_wind = [&](const Scenario& row) {
    return row.wind_speed_ms != weather.wind_speed_ms || row.wind_from_deg != weather.wind_from_deg;
  };
  add_column("weight", always, [&](auto& row) { return digits(row.weight); });
  add_column("duration_min", always, [&](auto& row) { return digits(row.duration_s / units::minute); });
  add_column("wind_speed_kmh", has_own_wind,
             [&](auto& row) { return digits(row.wind_speed_ms / units::km_per_hour); });
  add_column("wind_from_deg", has_own_wind, [&](auto& row) { return digits(row.wind_from_deg); });
  for (const MoistureClass& kind : moisture_classes) {
    const auto states_it = [&](const Scenario& row) { return row.moisture.*kind.member != inherited; };
    add_column(kind.name, states_it, [&](const Scenario& row) {
      return states_it(row) ? digits(row.moisture.*kind.member / units::percent) : "";
    });
  }
  for (const auto& [name, member] : {std::pair("ffmc", &FireCodes::ffmc), {"bui", &FireCodes::bui}}) {
    const auto states_it = [of = member](const Scenario& row) { return row.codes.*of != inherited; };
    add_column(name, states_it,
               [&, of = member](const Scenario& row) { return states_it(row) ? digits(row.codes.*of) : ""; });
  }
  add_column(
      "start", [&](const Scenario& row) { return row.start_s != weather.start_s; },
      [](const Scenario& row) { return row.start_s ? format_timestamp(*row.start_s) : ""; });
  if (weather.zones) add_column("zone", always, [](const Scenario& row) { return std::to_string(row.zone); });
  std::string text;
  for (const std::vector<std::string>& line : lines) text += fmt::format("{}\n", fmt::join(line, ","));
  return text;
}

}  // namespace burnscape
