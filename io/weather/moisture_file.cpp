#include "io/weather/moisture_file.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "io/tables/run_file.hpp"
#include "io/tables/text_file.hpp"

namespace burnscape {
namespace {

constexpr const char* line_form = "write `model 1h 10h 100h herb woody`, in percent";

Moisture parse_moistures(const InputFile& file, int line, const std::vector<std::string>& values) {
  if (values.size() != 6 && values.size() != 7)
    refuse_file(file, ":", line, ": ", counted(std::ssize(values), "value"), "; ", line_form);
  Moisture moisture;
  auto value = values.begin();
  for (const MoistureClass& kind : moisture_classes) {
    const std::optional<double> percent = parse_number(*++value, true);
    if (!percent || *percent < kind.lowest_pct || *percent > kind.highest_pct) {
      refuse_file(file, ":", line, ": ", kind.name, " is '", *value, "'; use a percentage from ",
                  kind.lowest_pct, " to ", kind.highest_pct);
    }
    moisture.*kind.member = *percent * units::percent;
  }
  return moisture;
}

}  // namespace

MoistureTable read_moisture_file(const InputFile& file) {
  std::istringstream text(read_table(file, "fuelmoisturesdata").rows);
  MoistureTable table;
  int line = 0;
  for (std::string content; std::getline(text, content);) {
    ++line;
    const std::vector<std::string> values = split_values(content);
    if (values.empty() || (table.empty() && is_title(values))) continue;
    const std::optional<double> model = parse_number(values.front(), true);
    if (!model || *model != std::floor(*model) || *model < 0 || *model > highest_fuel_number) {
      refuse_file(file, ":", line, ": '", values.front(), "' is no fuel model number; ", line_form);
    }
    const Moisture moisture = parse_moistures(file, line, values);
    if (table.try_emplace(static_cast<int>(*model), moisture).first->second != moisture) {
      refuse_file(file, ":", line, ": model ", *model, " already has other moistures; keep one line");
    }
  }
  if (table.empty()) refuse_file(file, " holds no moistures; ", line_form);
  return table;
}

}  // namespace burnscape
