#include "io/case/case_reader.hpp"

#include <cmath>

#include "io/case/case_document.hpp"
#include "io/case/choices.hpp"
#include "io/case/fire_section.hpp"
#include "io/case/ignitions_section.hpp"
#include "io/case/landscape_section.hpp"
#include "io/case/output_section.hpp"
#include "io/case/weather_section.hpp"
#include "io/case/wind_section.hpp"
#include "io/tables/text_file.hpp"

namespace burnscape {
namespace {

Section top_section(const CaseText& source) {
  return load_case_document(source.path, source.text, source.overrides)
      .section({"landscape", "north", "seed", "weather", "wind", "ignitions", "fire", "output"});
}

}  // namespace

std::string read_case_text(const std::string& path) { return read_text({path, ""}, std::size_t{1} << 20); }

Purpose purpose_of(const CaseText& source) {
  const Section top = top_section(source);
  const Section weather = weather_section(top);
  if (top.find("ignitions") || weather.find("duration") || weather.find("scenarios")) return Purpose::run;
  return weather.find("moisture") || fire_section(top).find("formulas") ? Purpose::behavior : Purpose::wind;
}

Case read_case(const CaseText& source, Purpose purpose, Observer& observer) {
  const Section top = top_section(source);
  Case settings;
  settings.landscape = read_landscape_section(top.require("landscape", "ridge.lcp"));
  read_choice(top, "north", settings.north);
  if (const auto seed = top.find("seed")) settings.seed = seed->whole_number(0, (std::int64_t{1} << 53) - 1);
  settings.wind = read_wind_section(top, observer);
  settings.fire = read_fire(top, settings.landscape, observer);
  for (const SpreadFormula& formula : settings.fire.formulas)
    settings.landscape.formula_codes.push_back(formula.code);
  settings.weather = read_weather(weather_section(top), purpose, settings, observer);
  settings.ignitions = read_ignitions(top, purpose);
  settings.output = read_output(top, settings);
  if (settings.fire.method == FireMethod::automaton && settings.weather.changes())
    refuse(settings.fire.setting, ".method must be travel-time for weather that changes");
  return settings;
}

}  // namespace burnscape
