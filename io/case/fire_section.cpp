#include "io/case/fire_section.hpp"

#include "core/products.hpp"
#include "io/case/choices.hpp"

namespace burnscape {
namespace {

AutomatonSettings read_automaton(const Setting& setting) {
  const Section section = setting.section({"mapping", "neighbors", "jitter", "cluster", "step"});
  AutomatonSettings automaton;
  read_choice(section, "mapping", automaton.mapping);
  if (const auto neighbours = section.find("neighbors"))
    automaton.neighbours = neighbours->choice<int>({{"8", 8}, {"24", 24}});
  if (const auto jitter = section.find("jitter")) automaton.jitter = jitter->number(0, 0.5);
  if (const auto cluster = section.find("cluster"))
    automaton.cluster = static_cast<int>(cluster->whole_number(1, 4096));
  if (const auto step = section.find("step")) automaton.step = step->number(0.01, 1);
  return automaton;
}

void require_travel_time(const Setting& setting, const FireSettings& fire) {
  if (fire.method != FireMethod::travel_time) setting.reject("it acts only under fire.method: travel-time");
}

std::map<int, double> read_rate_factors(const Setting& setting, const LandscapeSettings& landscape) {
  std::map<int, double> factors;
  for (const auto& [key, factor] : setting.pairs("{102: 0.8}")) {
    const int number = static_cast<int>(key.whole_number(1, highest_fuel_number));
    if (find_fuel_model(number, FireConventions::flammap, landscape.custom_fuels) == nullptr)
      key.reject("no fuel model that burns has that number");
    if (!factors.emplace(number, factor.number(0, 20)).second)
      key.reject("that model is given twice; keep one");
  }
  return factors;
}

std::vector<double> read_flame_breaks(const Setting& setting) {
  std::vector<double> breaks_m;
  if (!setting.is_list()) {
    if (!setting.flag()) return breaks_m;
    for (const double feet : {2, 4, 6, 8, 12}) breaks_m.push_back(feet * units::foot);
    return breaks_m;
  }
  for (const Setting& item : setting.items()) {
    const double length_m = item.quantity(Dimension::length, "5 cm", "200 m");
    if (!breaks_m.empty() && length_m < breaks_m.back() + 0.02)
      item.reject("list the breaks in rising order");
    breaks_m.push_back(length_m);
  }
  if (breaks_m.empty() || breaks_m.size() > most_flame_breaks)
    setting.reject(concat("give 1 to ", most_flame_breaks, " breaks, as in [1 m, 2.5 m]"));
  return breaks_m;
}

}  // namespace

FireSettings read_fire(const Section& top, const LandscapeSettings& landscape, Progress& progress) {
  const Section section =
      top.section("fire", {"method", "automaton", "conventions", "crown", "spotting", "rate_factors"});
  FireSettings fire;
  fire.setting = section.where();
  read_choice(section, "method", fire.method);
  if (const auto automaton = section.find("automaton")) {
    fire.automaton = read_automaton(*automaton);
    if (fire.method != FireMethod::automaton)
      progress.warn(automaton->where() + " acts only under fire.method: automaton");
  }
  read_choice(section, "conventions", fire.conventions);
  read_choice(section, "crown", fire.crown);
  if (const auto spotting = section.find("spotting")) {
    fire.spot_probability = spotting->section({"probability"}).require("probability", "0.05").number(0, 1);
    if (fire.spot_probability > 0) require_travel_time(*spotting, fire);
  }
  if (const auto factors = section.find("rate_factors"))
    fire.rate_factors = read_rate_factors(*factors, landscape);
  return fire;
}

OutputSettings read_output(const Section& top, const FireSettings& fire) {
  const Section section = top.section("output", {"arrival_time", "flame_length", "assets", "target_error"});
  OutputSettings output{.setting = section.where()};
  if (const auto arrival_time = section.find("arrival_time")) output.arrival_time = arrival_time->flag();
  if (const auto flames = section.find("flame_length")) {
    output.flame_breaks_m = read_flame_breaks(*flames);
    if (!output.flame_breaks_m.empty()) require_travel_time(*flames, fire);
  }
  if (const auto assets = section.find("assets")) {
    require_travel_time(*assets, fire);
    output.assets = assets->file();
  }
  if (const auto target = section.find("target_error")) {
    require_travel_time(*target, fire);
    if (!target->text().ends_with('%')) target->reject("write a percentage, as in 5%");
    output.target_error = target->percentage(0.01, 100);
  }
  return output;
}

}  // namespace burnscape
