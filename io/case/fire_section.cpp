#include "io/case/fire_section.hpp"

#include <regex>
#include <set>
#include "io/case/choices.hpp"
#include "io/case/formula_set.hpp"
#include "tally/products.hpp"

namespace burnscape {
namespace {

AutomatonSettings read_automaton(const Setting& setting) {
  const Section section = setting.section({"mapping", "neighbors", "jitter", "cluster", "step"});
  AutomatonSettings automaton;
  read_choice(section, "mapping", automaton.mapping);
  if (const auto neighbours = section.find("neighbors"))
    automaton.neighbours = neighbours->choice<int>({{"8", 8}, {"24", 24}});
  if (const auto jitter = section.find("jitter")) automaton.jitter = jitter->number(0, 0.5);
  if (const auto batch = section.find("cluster"))
    automaton.batch_size = static_cast<int>(batch->whole_number(1, 4096));
  if (const auto step = section.find("step")) automaton.step = step->number(0.01, 1);
  return automaton;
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

/// Adds it to those that are taken.
std::string read_own_name(const Setting& key, std::set<std::string>& taken) {
  constexpr std::size_t max_names = 100;
  std::string name = lower_case(key.text());
  if (name.size() > 40 || !std::regex_match(name, std::regex("[a-z][a-z0-9_]*")))
    key.reject("use a name of letters, digits and _");
  if (is_built_in_name(name) || !taken.insert(name).second) key.reject("that name is taken; choose another");
  if (taken.size() > max_names) key.reject(concat("the limit is ", counted(max_names, "name")));
  return name;
}

Expression read_expression(const std::string& name, const Setting& setting) {
  constexpr std::size_t longest = 2000;
  if (setting.text().size() > longest)
    setting.reject(concat("the limit is ", counted(longest, "character"), "; name its parts under `where:`"));
  return {name, setting.text(), setting.where()};
}

FormulaLayer read_formula_layer(const std::string& name, const Setting& source) {
  const std::optional<double> constant = source.is_section() ? std::nullopt : parse_number(source.text());
  return {name, constant ? std::nullopt : std::optional(source.dataset()), constant.value_or(0)};
}

void read_formulas(const Section& section, FireSettings& fire) {
  const std::optional<Setting> formulas = section.find("formulas");
  std::set<std::string> layer_names;
  if (const auto layers = section.find("layers")) {
    if (!formulas) layers->reject("it acts only with fire.formulas");
    for (const auto& [key, source] : layers->pairs("{curing: curing.tif}"))
      fire.layers.push_back(read_formula_layer(read_own_name(key, layer_names), source));
  }
  if (!formulas) return;
  for (const auto& [key, body] : formulas->pairs("{300: {rate: 0.9 * wind_kmh, length_to_breadth: 2}}")) {
    const Section parts = body.section({"where", "rate", "length_to_breadth", "intensity"});
    SpreadFormula formula{static_cast<int>(key.whole_number(0, 2'000'000'000))};
    if (std::ranges::count(fire.formulas, formula.code, &SpreadFormula::code) > 0)
      key.reject("that code is given twice; keep one");
    if (fire.rate_factors.contains(formula.code))
      key.reject("fire.rate_factors names that code too; put the factor in the formula");
    if (fire.formulas.size() == max_formulas)
      key.reject(concat("the limit is ", counted(max_formulas, "formula")));
    std::set<std::string> taken = layer_names;
    if (const auto terms = parts.find("where")) {
      for (const auto& [name, term] : terms->pairs("{dryness: 100 - humidity}"))
        formula.terms.push_back(read_expression(read_own_name(name, taken), term));
    }
    formula.rate = read_expression("rate", parts.require("rate", "0.9 * wind_kmh"));
    formula.length_to_breadth =
        read_expression("length_to_breadth", parts.require("length_to_breadth", "1 + 0.05 * wind_kmh"));
    if (const auto intensity = parts.find("intensity"))
      formula.intensity = read_expression("intensity", *intensity);
    fire.formulas.push_back(std::move(formula));
  }
  std::ranges::sort(fire.formulas, {}, &SpreadFormula::code);
}

}  // namespace

void require_travel_time(const Setting& setting, const FireSettings& fire) {
  if (fire.method != FireMethod::travel_time) setting.reject("it acts only under fire.method: travel-time");
}

Section fire_section(const Section& top) {
  return top.section("fire", {"method", "automaton", "conventions", "crown", "spotting", "rate_factors",
                              "formulas", "layers"});
}

FireSettings read_fire(const Section& top, const LandscapeSettings& landscape, Observer& observer) {
  const Section section = fire_section(top);
  FireSettings fire;
  fire.setting = section.where();
  read_choice(section, "method", fire.method);
  if (const auto automaton = section.find("automaton")) {
    fire.automaton = read_automaton(*automaton);
    if (fire.method != FireMethod::automaton)
      observer.warn(automaton->where() + " acts only under fire.method: automaton");
  }
  read_choice(section, "conventions", fire.conventions);
  read_choice(section, "crown", fire.crown);
  if (const auto spotting = section.find("spotting")) {
    fire.spot_probability = spotting->section({"probability"}).require("probability", "0.05").number(0, 1);
    if (fire.spot_probability > 0) require_travel_time(*spotting, fire);
  }
  if (const auto factors = section.find("rate_factors"))
    fire.rate_factors = read_rate_factors(*factors, landscape);
  read_formulas(section, fire);
  return fire;
}

}  // namespace burnscape
