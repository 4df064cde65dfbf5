// This libFuzzer target gives the same text to every parser. A parser may refuse the text, but must not
// crash, hang or throw an unexpected exception.

#include <sys/mman.h>
#include <unistd.h>

#include "base/calendar.hpp"
#include "io/case/case_reader.hpp"
#include "io/case/formula_set.hpp"
#include "io/case/resolved_case.hpp"
#include "io/case/run_file_import.hpp"
#include "io/tables/fire_sizes.hpp"
#include "io/tables/fuel_file.hpp"
#include "io/tables/text_file.hpp"
#include "io/weather/atm_index.hpp"
#include "io/weather/moisture_file.hpp"
#include "io/weather/scenario_file.hpp"
#include "io/weather/station_file.hpp"
#include "io/weather/stream_file.hpp"

namespace burnscape {
namespace {

void parse(const std::string& text) {
  static const int memory = memfd_create("input", 0);
  if (ftruncate(memory, 0) != 0 || pwrite(memory, text.data(), text.size(), 0) < 0) std::abort();
  const InputFile file{concat("/proc/self/fd/", memory), ""};
  Observer quiet;
  CaseDraft draft;
  CaseClock clock;
  const std::vector<std::function<void()>> parsers{
      [&] { parse_timestamp(text); },
      [&] { read_moisture_file(file); },
      [&] { read_fuel_file(file); },
      [&] { read_fire_sizes(file); },
      [&] { stream_of(read_observations(file, 0, quiet), clock, quiet); },
      [&] { read_scenario_file(file, {0, 0, 60, true}, clock); },
      [&] {
        const Weather weather{.clock = clock, .wind_series = read_station_times(file, clock)};
        read_stations(file, {10, 10, 30}, weather, {0}, quiet);
      },
      [&] { std::ignore = read_atm_index(file).series_for(0); },
      [&] { import_run_file(file, draft); },
      [&] {
        // A fuzzed case must not be able to open files outside the working folder.
        confine_inputs(".");
        const Case settings = read_case({"case.yaml", text, {}}, Purpose::run, quiet);
        resolved_case(settings);
        compile_formulas(settings);
      }};
  confine_inputs("/");
  for (const std::function<void()>& parser : parsers) {
    try {
      parser();
    } catch (const ExpectedError&) {
      continue;
    }
  }
}

}  // namespace
}  // namespace burnscape

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  burnscape::parse({data, size});
  return 0;
}
