#include "io/case/run_file_import.hpp"

#include <filesystem>
#include <map>
#include <set>

#include "base/units.hpp"
#include "io/case/bindings.hpp"
#include "io/tables/run_file.hpp"
#include "io/tables/text_file.hpp"
#include "io/weather/stream_file.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

/// An Importer copies the entries of a run file that have a key in a case, and keeps track of the others.
class Importer {
 public:
  Importer(const InputFile& file, CaseDraft& draft)
      : file_(file), draft_(draft), entries_(parse_run_file(read_text(file, std::size_t{4} << 20))) {}

  ImportedRun run() {
    const std::string landscape = find_landscape();
    draft_.set("north", "grid", "as in the program that the run file is for");
    carry_landscape();
    carry_weather();
    carry_stream();
    carry_wind();
    carry_ignitions();
    carry_fire();
    if (std::ranges::none_of(carried_, [](const RunEntry* entry) { return entry->key != "landscape"; }))
      throw FileError(file_,
                      " is neither a raster that GDAL can open, nor a run file of Randig, FConstMTT or MTT");
    ImportedRun result{landscape};
    for (const RunEntry& entry : entries_) {
      if (carried_.contains(&entry)) continue;
      result.left_behind.push_back(
          fmt::format("line {}, {}{}{} ({})", entry.line, entry.spelling, entry.value.empty() ? "" : ": ",
                      entry.value.substr(0, 100),
                      reasons_.contains(&entry) ? reasons_[&entry] : usual_reason(entry.key)));
    }
    return result;
  }

 private:
  static const char* usual_reason(const std::string& key) {
    if (key.starts_with("raws") || key.starts_with("conditioning"))
      return "moistures are used as given, with no conditioning";
    if (key.starts_with("wxscene"))
      return "write the weathers as weather.scenarios, and their grid as weather.zones";
    if (key == "outputsname") return "use -o";
    if (key == "numberprocessors" || key == "threadsperfire") return "use --threads";
    if (key == "targetburnproportion") return "output.target_error stops on precision instead";
    if (key == "flamelength" || key == "spreadrate" || key == "intensity" || key == "crownstate")
      return "`burnscape behavior` writes that map";
    return "burnscape has no such setting";
  }

  /// Returns the entry of the first of these keys that the file has, and marks it as carried over.
  const RunEntry* take(std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
      if (const auto found = std::ranges::find(entries_, key, &RunEntry::key); found != entries_.end())
        return *carried_.insert(&*found).first;
    }
    return nullptr;
  }

  void leave(const RunEntry* entry, const std::string& reason) {
    carried_.erase(entry);
    reasons_[entry] = reason;
  }

  std::optional<double> number(std::initializer_list<std::string_view> keys, double lowest, double highest,
                               const std::string& advice = "") {
    const RunEntry* entry = take(keys);
    if (entry == nullptr) return std::nullopt;
    const std::optional<double> value = parse_number(entry->value);
    if (value && *value >= lowest && *value <= highest) return value;
    leave(entry, advice.empty() ? fmt::format("it must be a number from {:.10g} to {:.10g}", lowest, highest)
                                : advice);
    return std::nullopt;
  }

  /// Finds an entry's file. The path is often from another machine, so the run file's folder is searched too.
  std::string path(std::initializer_list<std::string_view> keys) {
    const RunEntry* entry = take(keys);
    if (entry == nullptr || entry->value == "-1") return "";
    std::string name = entry->value;
    std::erase(name, '"');
    std::ranges::replace(name, '\\', '/');
    std::error_code error;
    if (fs::is_regular_file(folder_ / name, error)) return folder_ / name;
    std::string beside = file_beside(fs::path(name).filename());
    if (beside.empty()) leave(entry, "there is no such file");
    return beside;
  }

  [[nodiscard]] std::string file_beside(const std::string& name) const {
    std::error_code error;
    for (const fs::directory_entry& other : fs::directory_iterator(folder_, error)) {
      if (lower_case(other.path().filename().string()) == lower_case(name)) return other.path();
    }
    return "";
  }

  void carry_file(const std::string& key, std::initializer_list<std::string_view> keys) {
    if (const std::string found = path(keys); !found.empty()) draft_.set_file(key, found);
  }

  /// MTT takes its landscape on its command line, so a landscape with the run file's name is tried too.
  std::string find_landscape() {
    std::string found = path({"landscape", "landscapefile"});
    for (const char* extension : {".lcp", ".tif"}) {
      if (found.empty()) found = file_beside(fs::path(file_.path).stem().string() + extension);
    }
    return found;
  }

  void carry_landscape() {
    const bool in_feet = number({"griddistanceunits"}, 0, 1) == 1;
    if (const auto cell = number({"resolution", "mttresolution"}, 1, 1e5))
      draft_.set("landscape.resolution", as::digits(*cell) + (in_feet ? " ft" : " m"));
    carry_file("landscape.custom_fuels", {"customfuelsfile", "customfuelfile", "customfmd"});
    if (take({"customfuelsdata"}) != nullptr) {
      draft_.set_file("landscape.custom_fuels", file_.path, "its CUSTOM_FUELS_DATA");
      take({"customfuelsunits"});
    }
    carry_file("landscape.barriers", {"barrierfile", "mttbarrierfile", "farsitebarrierfile"});
    number({"mttfillbarriers", "fillbarriers", "farsitefillbarriers"}, 1, 1, "barriers are always filled");
  }

  void carry_weather() {
    constexpr std::array<std::pair<double, const char*>, 4> speed_units{
        {{1, " mph"}, {1, " km/h"}, {1, " m/s"}, {units::foot_per_minute, " m/s"}}};
    const auto [factor, unit] =
        speed_units[static_cast<std::size_t>(number({"windspeedunits"}, 0, 3).value_or(0))];
    if (const auto speed = number({"windspeed"}, 0, 20000))
      draft_.set("weather.wind_speed", as::digits(factor * *speed) + unit, "at 20 ft");
    if (const auto from =
            number({"winddirection"}, 0, 360,
                   "a wind needs a direction from 0 to 360; none blows uphill or downhill everywhere"))
      draft_.set("weather.wind_from", as::digits(*from));
    carry_file("weather.moisture", {"fmsfile", "fuelmoisturesfile", "fuelmoisturefile"});
    if (take({"fuelmoisturesdata"}) != nullptr)
      draft_.set_file("weather.moisture", file_.path, "its FUEL_MOISTURES_DATA");
    if (const auto foliar = number({"foliarmoisturecontent"}, 30, 300))
      draft_.set("weather.foliar_moisture", as::digits(*foliar));
    if (const auto minutes =
            number({"duration", "mttsimtime"}, 1, 366 * 1440, "a fire needs a duration, of up to 366 days"))
      draft_.set("weather.duration", as::digits(*minutes) + " min");
  }

  /// FARSITE's fires burn in its stream. Programs that state one wind use a stream only to condition fuel.
  void carry_stream() {
    if (draft_.has("weather.wind_speed")) return;
    std::string stream = path({"rawsfile", "windfile"});
    if (stream.empty() && take({"raws", "winddata"}) != nullptr) {
      stream = file_.path;
      take({"rawsunits", "winddataunits"});
    }
    if (stream.empty()) return;
    draft_.set_file("weather.stream", stream);
    Observer quiet;
    const std::vector<Observation> rows = read_observations({stream}, {}, quiet).rows;
    const std::optional<double> start_s =
        rows.empty() ? std::nullopt : timestamp_under("farsitestarttime", rows.front().time.wall_s);
    if (!start_s) return;
    draft_.set("weather.start", format_timestamp(*start_s));
    if (const std::optional<double> end_s = timestamp_under("farsiteendtime", *start_s))
      draft_.set("weather.duration", as::minutes(*end_s - *start_s));
    carry_burn_period();
  }

  /// Reads `month day HHMM`, as the first such time on or after the day of `earliest_s`.
  std::optional<double> timestamp_under(std::string_view key, double earliest_s) {
    const RunEntry* entry = take({key});
    if (entry == nullptr) return std::nullopt;
    const std::vector<std::string> values = split_values(entry->value);
    for (int year = year_of(earliest_s); values.size() == 3 && year <= year_of(earliest_s) + 1; ++year) {
      const std::optional<Timestamp> day =
          parse_timestamp(fmt::format("{}-{}-{}", year, values[0], values[1]));
      const std::optional<double> clock_s = parse_clock(values[2]);
      if (day && clock_s && day->wall_s + units::day > earliest_s) return day->wall_s + *clock_s;
    }
    leave(entry, "it must be `month day HHMM`");
    return std::nullopt;
  }

  /// Carries FARSITE's burn periods, whose rows are `month day HHMM HHMM`, if they are the same on every day.
  void carry_burn_period() {
    const RunEntry* entry = take({"farsiteburnperiods"});
    if (entry == nullptr) return;
    std::set<std::string> periods;
    for (LineReader line(file_, entry->rows); line.next();) {
      const std::vector<std::string> values = line.values();
      if (values.size() == 4)
        periods.insert(format_clock(parse_clock(values[2]).value_or(0)) + "-" +
                       format_clock(parse_clock(values[3]).value_or(0)));
    }
    if (periods.size() > 1) return leave(entry, "weather.burn_period is the same on every day");
    if (!periods.empty()) draft_.set("weather.burn_period", *periods.begin());
  }

  void carry_wind() {
    const RunEntry* gridded = take({"griddedwindsgenerate"});
    const bool solves = gridded != nullptr && (lower_case(gridded->value) == "yes" || gridded->value == "1");
    draft_.set("wind.model", solves ? "terrain" : "uniform",
               solves ? "" : "or terrain, to solve the wind over the hills");
    if (const auto mesh = number({"griddedwindsresolution"}, 1, 1e5); mesh && solves)
      draft_.set("wind.mesh", as::metres(*mesh));
  }

  void carry_ignitions() {
    if (const auto seed = number({"ignitionprobabilityseed", "spottingseed"}, 0, 4e9))
      draft_.set("seed", std::to_string(std::llround(*seed)),
                 "the fires still differ from the other program's");
    carry_file("ignitions.file", {"firelistfile", "ignitionfile", "mttignitionfile", "farsiteignitionfile"});
    const std::optional<double> fires = number({"numfires"}, 1, 1e8);
    if (fires && !draft_.has("ignitions.file")) {
      draft_.set("ignitions.random", std::to_string(std::llround(*fires)));
      carry_file("ignitions.density", {"ignitionprobabilitygrid"});
    }
    if (std::ranges::count(entries_, "mttsimtime", &RunEntry::key) == 0 && !draft_.has("weather.stream"))
      return draft_.set("output.flame_length", "true");
    draft_.set("output.arrival_time", "true");
    if (draft_.has("ignitions.file")) return draft_.set("ignitions.together", "true");
    draft_.set("ignitions.grid", "1x1",
               "a stand-in, as MTT and FARSITE take the ignition on their command line; put `file: FILE.shp` "
               "in its place");
  }

  void carry_fire() {
    if (const RunEntry* crown = take({"crownfiremethod"})) {
      const std::string method = lower_case(crown->value);
      if (method == "1" || method.starts_with("scott")) {
        draft_.set("fire.crown", "scott-reinhardt");
      } else if (method != "0" && method != "finney") {
        leave(crown, "it must be Finney or ScottReinhardt");
      }
    }
    if (const auto chance = number({"spotprobability", "mttspotprobability", "farsitespotprobability"}, 0, 1);
        chance && *chance > 0)
      draft_.set("fire.spotting", "{probability: " + as::digits(*chance) + "}");
  }

  const InputFile& file_;
  CaseDraft& draft_;
  fs::path folder_ = fs::absolute(file_.path).parent_path();
  std::vector<RunEntry> entries_;
  std::set<const RunEntry*> carried_;
  std::map<const RunEntry*, std::string> reasons_;
};

}  // namespace

ImportedRun import_run_file(const InputFile& file, CaseDraft& draft) { return Importer(file, draft).run(); }

}  // namespace burnscape
