#include <cmath>

#include "io/case/case_keys.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t max_side = 1'000'000'000;
constexpr std::int64_t max_random_fires = 100'000'000;
constexpr std::int64_t max_seasons = 10'000'000;

/// Returns the case's pattern if it is of this type. The keys of other patterns are bound to spare values.
template <class Pattern>
std::pair<Pattern&, bool> pattern_or_spare(IgnitionSettings& ignitions, KeyList& keys) {
  Pattern* chosen = std::get_if<Pattern>(&ignitions.pattern);
  return {chosen != nullptr ? *chosen : keys.spare<Pattern>(), chosen != nullptr};
}

IgnitionGrid read_ignition_grid(const Setting& setting) {
  std::string text = lower_case(setting.text());
  for (const std::string_view times : {"×", "*", "by"}) {
    if (const std::size_t at = text.find(times); at != std::string::npos) text.replace(at, times.size(), "x");
  }
  const std::size_t cross = text.find('x');
  const auto side = [&](const std::string& digits) {
    const double count = parse_number(digits).value_or(0);
    if (cross == std::string::npos || count < 1 || count > max_side || count != std::floor(count))
      setting.reject("write columns x rows, as in 91x88");
    return static_cast<int>(count);
  };
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

void choose_pattern(const Setting& section, IgnitionSettings& ignitions) {
  ignitions.setting = section.where();
  const auto choose = [&](const char* name, const auto& pattern) {
    if (!section.find(name)) return;
    if (ignitions.pattern.index() != 0)
      section[name].reject("keep only one of every, grid, file, random and seasons");
    ignitions = {pattern, section[name].where()};
  };
  choose("every", IgnitionsEvery());
  choose("grid", IgnitionGrid());
  choose("file", IgnitionFile());
  for (const char* name : {"random", "seasons"}) choose(name, RandomIgnitions());
  if (!section.find("file") && section.find("together") && section["together"].flag())
    section["together"].reject("it joins the features of ignitions.file, so name one or remove this key");
}

}  // namespace

void ignitions_keys(KeyList& key, KeyContext context) {
  using enum Key::Response;
  IgnitionSettings& ignitions = context.settings.ignitions;
  key.before_reading = [&ignitions](const Setting& section) { choose_pattern(section, ignitions); };
  const auto [every, is_every] = pattern_or_spare<IgnitionsEvery>(ignitions, key);
  const auto [grid, is_grid] = pattern_or_spare<IgnitionGrid>(ignitions, key);
  const auto [list, is_list] = pattern_or_spare<IgnitionFile>(ignitions, key);
  const auto [random, is_random] = pattern_or_spare<RandomIgnitions>(ignitions, key);
  const auto print_grid = [](IgnitionGrid size) { return fmt::format("{}x{}", size.columns, size.rows); };
  const bool has_seasons = random.seasons > 0;
  const bool has_history = context.settings.history.is_on;
  key("every", as::whole_number(every.cells, 1, max_side), "A fire in every Nth row and column.")
      .printed_if(is_every);
  key("grid", as::custom(grid, read_ignition_grid, print_grid, {"as in `91x88`"}),
      "Columns x rows of equal blocks, with a fire at the middle of each.")
      .printed_if(is_grid);
  key("file", as::path_of(list.file), "A CSV or a vector file of ignitions.").printed_if(is_list);
  key("layer", as::layer_of(list.file), "The layer of `file` to read. By default all are read.")
      .object_if(!is_list, refuse, "it picks a layer of ignitions.file, so name one or remove this key");
  key("together", as::flag(list.together), "Makes all the file's features one fire.").printed_if(is_list);
  key("random", as::whole_number(random.fires, 1, max_random_fires), "The number of random fires.")
      .printed_if(is_random && !has_seasons);
  key("seasons", as::whole_number(random.seasons, 1, max_seasons), "The number of seasons of random fires.")
      .printed_if(has_seasons);
  key("fires_per_season", as::number(random.fires_per_season, 1e-6, 1e6), "A season's mean number of fires.")
      .required_if(has_seasons && !has_history, "3.5")
      .allowed_if(has_seasons, "with ignitions.seasons")
      .object_if(has_history, refuse, "the record under history gives the number of fires; remove this key")
      .object_if(static_cast<double>(random.seasons) * random.fires_per_season > max_random_fires, refuse,
                 "the seasons would bring more than the limit of " + counted(max_random_fires, "fire"))
      .printed_if(has_seasons && !has_history);
  key("density", as::dataset(random.density), "A raster, to which the density of fires is proportional.")
      .allowed_if(is_random, "with ignitions.random or seasons");
  key("only", as::whole_number(ignitions.only, 0), "Burns just the fire that has this `id` in `fires.csv`.");
  key.after_reading = [&ignitions, context](const Setting& section) {
    if (context.purpose != Purpose::run) return;
    if (context.settings.history.is_on && !section.find("seasons"))
      throw InputError(section.where() +
                       " needs a number of seasons under history, as in `ignitions: {seasons: 10000}`");
    if (ignitions.pattern.index() != 0) return;
    throw InputError(
        section.where() +
        " is missing; add one of every, grid, file, random and seasons, as in `ignitions: {every: 5}`");
  };
}

}  // namespace burnscape
