#include "io/case/run_entries.hpp"

namespace burnscape {
namespace {

const char* usual_reason(const std::string& key) {
  if (key.starts_with("raws") || key.starts_with("conditioning"))
    return "fuels are conditioned only from hourly RAWS rows, up to a CONDITIONING_PERIOD_END or through a "
           "FARSITE run";
  if (key.starts_with("weatherdata") || key == "weatherfile")
    return "fuels are conditioned only from hourly weather, so the moistures are used as given";
  if (key.starts_with("wxscene"))
    return "write the weathers as weather.scenarios, and their grid as weather.zones";
  if (key == "outputsname") return "use -o";
  if (key == "numberprocessors" || key == "threadsperfire") return "use --threads";
  if (key == "targetburnproportion") return "output.target_error stops on precision instead";
  if (is_among(key, {"flamelength", "spreadrate", "intensity", "crownstate", "maxspreaddir", "fuelmoisture1",
                     "fuelmoisture10", "fuelmoisture100"}))
    return "`burnscape behavior` writes that map";
  if (key == "winddirgrid" || key == "windspeedgrid") return "`burnscape wind` writes that map";
  if (is_among(key, {"farsitetimestep", "farsitedistanceres", "farsiteperimeterres",
                     "farsiteminignitionvertexdistance", "farsitespotgridresolution",
                     "farsiteminimumspotdistance"}))
    return "fires and embers move between the landscape's cells, with no time step";
  return "burnscape has no such setting";
}

}  // namespace

std::string find_named_file(const std::filesystem::path& folder, std::string name) {
  namespace fs = std::filesystem;
  std::erase(name, '"');
  std::ranges::replace(name, '\\', '/');
  std::error_code error;
  if (fs::is_regular_file(folder / name, error)) return folder / name;
  for (fs::path above = folder; above != above.parent_path() && fs::path(name).has_parent_path();) {
    above = above.parent_path();
    if (fs::is_regular_file(above / name, error)) return above / name;
  }
  for (const fs::directory_entry& other : fs::directory_iterator(folder, error)) {
    if (lower_case(other.path().filename().string()) == lower_case(fs::path(name).filename().string()))
      return other.path();
  }
  return "";
}

std::optional<double> next_day(const std::string& month, const std::string& day, double earliest_s) {
  for (int year = year_of(earliest_s); year <= year_of(earliest_s) + 1; ++year) {
    const std::optional<Timestamp> found = parse_timestamp(fmt::format("{}-{}-{}", year, month, day));
    if (found && found->wall_s + units::day > earliest_s) return found->wall_s;
  }
  return std::nullopt;
}

RunEntries::RunEntries(InputFile file)
    : file_(std::move(file)), entries_(parse_run_file(read_text(file_, std::size_t{4} << 20))) {}

bool RunEntries::has(std::string_view key) const {
  return std::ranges::count(entries_, key, &RunEntry::key) > 0;
}

const RunEntry* RunEntries::take(Keys keys) {
  for (const std::string_view key : keys) {
    if (const auto found = std::ranges::find(entries_, key, &RunEntry::key); found != entries_.end())
      return *taken_.insert(&*found).first;
  }
  return nullptr;
}

void RunEntries::leave(const RunEntry* entry, const std::string& reason) {
  taken_.erase(entry);
  reasons_[entry] = reason;
}

std::optional<double> RunEntries::number(Keys keys, double lowest, double highest,
                                         const std::string& advice) {
  const RunEntry* entry = take(keys);
  if (entry == nullptr) return std::nullopt;
  const std::optional<double> value = parse_number(entry->value);
  if (value && *value >= lowest && *value <= highest) return value;
  leave(entry, advice.empty() ? fmt::format("it must be a number from {:.10g} to {:.10g}", lowest, highest)
                              : advice);
  return std::nullopt;
}

bool RunEntries::flag(Keys keys) {
  const RunEntry* entry = take(keys);
  if (entry == nullptr) return false;
  if (is_among(entry->value, {"yes", "1", "true", "on"})) return true;
  if (!is_among(entry->value, {"no", "0", "false", "off"})) leave(entry, "it must be Yes or No, or 1 or 0");
  return false;
}

std::string RunEntries::path(Keys keys) {
  const RunEntry* entry = take(keys);
  if (entry == nullptr || entry->value == "-1") return "";
  std::string found = find_named_file(std::filesystem::absolute(file_.path).parent_path(), entry->value);
  if (found.empty()) leave(entry, "there is no such file");
  return found;
}

std::optional<double> RunEntries::timestamp(std::string_view key, double earliest_s) {
  const RunEntry* entry = take({key});
  if (entry == nullptr) return std::nullopt;
  if (const std::vector<std::string> values = split_values(entry->value); values.size() == 3) {
    const std::optional<double> day_s = next_day(values[0], values[1], earliest_s);
    const std::optional<double> clock_s = parse_clock(values[2]);
    if (day_s && clock_s) return *day_s + *clock_s;
  }
  leave(entry, "it must be `month day HHMM`");
  return std::nullopt;
}

bool RunEntries::any_taken() const {
  return std::ranges::any_of(taken_, [](const RunEntry* entry) { return entry->key != "landscape"; });
}

std::vector<std::string> RunEntries::left_behind() const {
  std::vector<std::string> lines;
  for (const RunEntry& entry : entries_) {
    if (taken_.contains(&entry)) continue;
    lines.push_back(fmt::format("line {}, {}{}{} ({})", entry.line, entry.spelling,
                                entry.value.empty() ? "" : ": ", entry.value.substr(0, 100),
                                reasons_.contains(&entry) ? reasons_.at(&entry) : usual_reason(entry.key)));
  }
  return lines;
}

}  // namespace burnscape
