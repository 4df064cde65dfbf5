#include "io/case/ignitions_section.hpp"

#include <cmath>
#include "base/errors.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t largest_side = 1'000'000'000;
constexpr std::int64_t max_random_fires = 100'000'000;
constexpr std::int64_t max_seasons = 10'000'000;

IgnitionGrid read_ignition_grid(const Setting& setting) {
  std::string text = lower_case(setting.text());
  for (const std::string_view times : {"×", "*", "by"}) {
    if (const std::size_t at = text.find(times); at != std::string::npos) text.replace(at, times.size(), "x");
  }
  const std::size_t cross = text.find('x');
  const auto side = [&](const std::string& digits) {
    const double count = parse_number(digits).value_or(0);
    if (cross == std::string::npos || count < 1 || count > largest_side || count != std::floor(count)) {
      setting.reject("write columns x rows, as in 91x88");
    }
    return static_cast<int>(count);
  };
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

RandomIgnitions read_seasons(const Section& section, const Setting& seasons) {
  const Setting mean = section.require("fires_per_season", "3.5");
  RandomIgnitions random{0, seasons.whole_number(1, max_seasons), mean.number(1e-6, 1e6)};
  if (static_cast<double>(random.seasons) * random.fires_per_season > max_random_fires)
    mean.reject(concat("the seasons would bring more than the limit of ", counted(max_random_fires, "fire")));
  return random;
}

}  // namespace

IgnitionSettings read_ignitions(const Section& top, Purpose purpose) {
  const Section section = top.section("ignitions", {"every", "grid", "file", "layer", "together", "random",
                                                    "seasons", "fires_per_season", "density", "only"});
  IgnitionSettings ignitions{{}, section.where()};
  const auto choose = [&](const Setting& setting, auto pattern) {
    if (ignitions.pattern.index() != 0)
      setting.reject("keep only one of every, grid, file, random and seasons");
    ignitions = {pattern, setting.where()};
  };
  const std::optional<Setting> together = section.find("together");
  if (const auto every = section.find("every")) {
    choose(*every, IgnitionsEvery{static_cast<int>(every->whole_number(1, largest_side))});
  }
  if (const auto grid = section.find("grid")) choose(*grid, read_ignition_grid(*grid));
  if (const auto file = section.find("file")) {
    choose(*file, IgnitionFile{section.dataset(), together && together->flag()});
  } else if (together && together->flag()) {
    together->reject("it joins the features of ignitions.file, so name one or remove this key");
  } else if (const auto layer = section.find("layer")) {
    layer->reject("it picks a layer of ignitions.file, so name one or remove this key");
  }
  if (const auto fires = section.find("random"))
    choose(*fires, RandomIgnitions{fires->whole_number(1, max_random_fires)});
  if (const auto seasons = section.find("seasons")) {
    choose(*seasons, read_seasons(section, *seasons));
  } else if (const auto mean = section.find("fires_per_season")) {
    mean->reject("it acts only with ignitions.seasons");
  }
  if (const auto density = section.find("density")) {
    auto* random = std::get_if<RandomIgnitions>(&ignitions.pattern);
    if (random == nullptr) density->reject("it acts only with ignitions.random or seasons");
    random->density = density->dataset();
  }
  if (const auto only = section.find("only"))
    ignitions.only = only->whole_number(0, (std::int64_t{1} << 53) - 1);
  if (purpose == Purpose::run && ignitions.pattern.index() == 0) {
    refuse(section.where(),
           " is missing; add one of every, grid, file, random and seasons, as in `ignitions: {every: 5}`");
  }
  return ignitions;
}

}  // namespace burnscape
