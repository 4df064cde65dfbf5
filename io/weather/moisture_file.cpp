#include "io/weather/moisture_file.hpp"

#include <cmath>

#include "io/tables/run_file.hpp"

namespace burnscape {

MoistureTable read_moisture_file(const InputFile& file) {
  constexpr const char* line_form = "write `model 1h 10h 100h herb woody`, in percent";
  MoistureTable table;
  for (LineReader line(file, read_table(file, "fuelmoisturesdata").rows); line.next();) {
    const std::vector<std::string> values = line.values();
    if (values.empty() || (table.empty() && is_title(values))) continue;
    const std::optional<double> model = parse_number(values.front(), true);
    if (!model || *model != std::floor(*model) || *model < 0 || *model > highest_fuel_number)
      line.reject("'{}' is no fuel model number; {}", values.front(), line_form);
    if (values.size() != 6 && values.size() != 7)
      line.reject("{}; {}", counted(std::ssize(values), "value"), line_form);
    Moisture moisture;
    for (auto value = values.begin(); const MoistureClass& kind : moisture_classes) {
      const std::optional<double> percent = parse_number(*++value, true);
      if (!percent || *percent < kind.lowest_pct || *percent > kind.highest_pct)
        line.reject("{} is '{}'; use a percentage from {:.10g} to {:.10g}", kind.name, *value,
                    kind.lowest_pct, kind.highest_pct);
      moisture.*kind.member = *percent * units::percent;
    }
    if (table.try_emplace(static_cast<int>(*model), moisture).first->second != moisture)
      line.reject("model {:.10g} already has other moistures; keep one line", *model);
  }
  if (table.empty()) throw FileError(file, " holds no moistures; {}", line_form);
  return table;
}

}  // namespace burnscape
