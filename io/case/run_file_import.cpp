#include "io/case/run_file_import.hpp"

#include <fmt/ranges.h>

#include "io/case/bindings.hpp"
#include "io/case/run_entries.hpp"
#include "io/tables/command_file.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_run_file_bytes = std::size_t{4} << 20;

/// RunFiles are the files of a run. Those that were not found, or that it does not have, are empty.
struct RunFiles {
  std::string run_file;
  std::string landscape;
  std::string ignition;
  std::string barrier;
  std::vector<std::string> left_behind;
};

/// The same landscape often comes as both an LCP and a GeoTIFF, of which only one is kept.
std::string find_landscape(const fs::path& folder, const std::string& name) {
  std::string found = find_named_file(folder, name);
  for (const char* extension : {".lcp", ".tif"}) {
    if (found.empty()) found = find_named_file(folder, fs::path(name).replace_extension(extension));
  }
  return found;
}

RunFiles files_of(const RunCommand& command, const fs::path& folder) {
  RunFiles files{find_named_file(folder, command.run_file), find_landscape(folder, command.landscape)};
  for (const auto& [name, found] :
       {std::tie(command.ignition, files.ignition), std::tie(command.barrier, files.barrier)}) {
    if (!name.empty()) found = find_named_file(folder, name);
    if (!name.empty() && found.empty())
      files.left_behind.push_back(name.substr(0, 200) + " (there is no such file)");
  }
  return files;
}

/// FARSITE, MTT and FlamMap take a run's other files from a command file, so one that names this run file is
/// looked for beside it.
RunFiles files_beside(const fs::path& run_file) {
  std::set<fs::path> texts;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(run_file.parent_path(), error)) {
    if (extension_of({entry.path()}) == ".txt" && entry.file_size(error) < max_run_file_bytes)
      texts.insert(entry.path());
  }
  for (const fs::path& path : texts) {
    try {
      for (const RunCommand& command : parse_command_file(read_text({path}, max_run_file_bytes))) {
        RunFiles files = files_of(command, run_file.parent_path());
        if (fs::equivalent(files.run_file, run_file, error)) return files;
      }
    } catch (const FileError&) {
      continue;
    }
  }
  return {run_file};
}

RunFiles find_run_files(const InputFile& file) {
  const fs::path path = fs::absolute(file.path);
  const std::vector<RunCommand> commands = parse_command_file(read_text(file, max_run_file_bytes));
  if (commands.empty()) return files_beside(path);
  RunFiles files = files_of(commands.front(), path.parent_path());
  if (files.run_file.empty())
    throw FileError(file, ":{}: there is no run file {}; put it beside the command file",
                    commands.front().line, commands.front().run_file.substr(0, 200));
  if (commands.size() > 1)
    files.left_behind.push_back(fmt::format("{} of the command file, from line {} (a case is one run)",
                                            counted(std::ssize(commands) - 1, "further run"),
                                            commands[1].line));
  return files;
}

/// An Importer copies all but the weather of a run into a draft case.
struct Importer {
  const RunFiles& files;
  RunEntries& entries;
  CaseDraft& draft;

  /// Without a command file, a landscape with the run file's name is tried too.
  [[nodiscard]] std::string landscape() const {
    const std::string named = entries.path({"landscape", "landscapefile"});
    const fs::path own = files.run_file;
    if (!named.empty() || !files.landscape.empty()) return files.landscape.empty() ? named : files.landscape;
    return find_landscape(own.parent_path(), own.stem().string() + ".lcp");
  }

  void carry_landscape() const {
    const bool in_feet = entries.number({"griddistanceunits"}, 0, 1) == 1;
    if (const auto cell = entries.number({"resolution", "mttresolution"}, 1, 1e5))
      draft.set("landscape.resolution", as::digits(*cell) + (in_feet ? " ft" : " m"));
    draft.set_file("landscape.custom_fuels",
                   entries.path({"customfuelsfile", "customfuelfile", "customfmd"}));
    if (entries.take({"customfuelsdata"}) != nullptr) {
      draft.set_file("landscape.custom_fuels", files.run_file, "its CUSTOM_FUELS_DATA");
      entries.take({"customfuelsunits"});
    }
    draft.set_file("landscape.barriers",
                   entries.path({"barrierfile", "mttbarrierfile", "farsitebarrierfile"}));
    draft.set_file("landscape.barriers", files.barrier);
    entries.number({"mttfillbarriers", "fillbarriers", "farsitefillbarriers"}, 1, 1,
                   "barriers are always filled");
  }

  void carry_ignitions() const {
    if (const auto seed = entries.number({"ignitionprobabilityseed", "spottingseed"}, 0, 4e9))
      draft.set("seed", std::to_string(std::llround(*seed)),
                "the fires still differ from the other program's");
    draft.set_file("ignitions.file",
                   entries.path({"firelistfile", "ignitionfile", "mttignitionfile", "farsiteignitionfile"}));
    draft.set_file("ignitions.file", files.ignition);
    const std::optional<double> fires = entries.number({"numfires"}, 1, 1e8);
    if (fires && !draft.has("ignitions.file")) {
      draft.set("ignitions.random", std::to_string(std::llround(*fires)));
      draft.set_file("ignitions.density", entries.path({"ignitionprobabilitygrid"}));
    }
    if (!entries.has("mttsimtime") && !draft.has("weather.stream"))
      return draft.set("output.flame_length", "true");
    draft.set("output.arrival_time", "true");
    if (draft.has("ignitions.file")) return draft.set("ignitions.together", "true");
    draft.set("ignitions.grid", "1x1",
              "a stand-in, as MTT and FARSITE take the ignition from a command file; put `file: FILE.shp` in "
              "its place");
  }

  void carry_fire() const {
    if (const RunEntry* crown = entries.take({"crownfiremethod"})) {
      const std::string method = lower_case(crown->value);
      if (method == "1" || method.starts_with("scott")) {
        draft.set("fire.crown", "scott-reinhardt");
      } else if (method != "0" && method != "finney") {
        entries.leave(crown, "it must be Finney or ScottReinhardt");
      }
    }
    const double chance =
        entries.number({"spotprobability", "mttspotprobability", "farsitespotprobability"}, 0, 1).value_or(0);
    const double delay_min =
        entries.number({"farsitespotignitiondelay", "mttspotdelay"}, 0, 1440).value_or(0);
    if (chance > 0)
      draft.set("fire.spotting",
                fmt::format("{{probability: {}{}}}", as::digits(chance),
                            delay_min > 0 ? ", delay: " + as::digits(delay_min) + " min" : ""));
    if (entries.flag({"farsiteaccelerationon"})) draft.set("fire.acceleration", "true");
    carry_rate_factors();
  }

  /// FARSITE's .adj has rows of `fuel_model factor`.
  void carry_rate_factors() const {
    const InputFile file{entries.path({"rosadjustfile"})};
    if (file.path.empty()) return;
    std::vector<std::string> factors;
    for (LineReader line(file, read_text(file, max_run_file_bytes)); line.next();) {
      const std::vector<std::string> values = line.values();
      if (values.empty() || !parse_number(values[0])) continue;
      const double model = parse_number(values[0]).value_or(0);
      const std::optional<double> factor = values.size() == 2 ? parse_number(values[1], true) : std::nullopt;
      if (!factor || model < 0 || model > highest_fuel_number) line.reject("write `fuel_model factor`");
      if (factor != 1 && !is_non_burnable(static_cast<int>(model)))
        factors.push_back(as::digits(model) + ": " + as::digits(*factor));
    }
    if (!factors.empty()) draft.set("fire.rate_factors", fmt::format("{{{}}}", fmt::join(factors, ", ")));
  }
};

}  // namespace

ImportedRun import_run_file(const InputFile& file, CaseDraft& draft) {
  const RunFiles files = find_run_files(file);
  RunEntries entries({files.run_file});
  const Importer importer{files, entries, draft};
  ImportedRun result{importer.landscape(), files.left_behind};
  draft.set("north", "grid", "as in the program that the run file is for");
  importer.carry_landscape();
  carry_weather(entries, draft);
  importer.carry_ignitions();
  importer.carry_fire();
  if (!entries.any_taken())
    throw FileError(file,
                    " is neither a raster that GDAL can open, nor a run file or a command file of FARSITE, "
                    "FlamMap, MTT, FConstMTT or Randig");
  std::ranges::copy(entries.left_behind(), std::back_inserter(result.left_behind));
  return result;
}

}  // namespace burnscape
