#include <regex>

#include "io/case/case_keys.hpp"
#include "io/case/formula_set.hpp"

namespace burnscape {
namespace {

void automaton_keys(KeyList& key, AutomatonSettings& automaton) {
  using enum AutomatonMapping;
  key("mapping", as::choice(automaton.mapping, {{"grid", grid}, {"box", box}, {"front", front}}),
      "The cells that each step visits: all, those in the front's bounding box, or the front's own.");
  key("neighbors", as::choice(automaton.neighbours, {{"8", 8}, {"24", 24}}), "The cells in a neighbourhood.");
  key("jitter", as::number(automaton.jitter, 0, 0.5), "How far a source may lie from its centre, in cells.");
  key("cluster", as::whole_number(automaton.batch_size, 1, 4096), "How many fires share time steps.");
  key("step", as::number(automaton.step, 0.01, 1), "How far the fastest head moves in a step, in cells.");
}

Binding bind_rate_factors(FireSettings& fire, const LandscapeSettings& landscape) {
  std::map<int, double>& factors = fire.rate_factors;
  const auto read = [&](const Setting& key, const Setting& factor) {
    if (lower_case(key.text()) == "all") return as::number(fire.all_rates_factor, 0, 20).read(factor);
    if (landscape.is_fbp) key.reject("under landscape.fuel_system: fbp, only `all` has a factor");
    const int number = static_cast<int>(key.whole_number(1, highest_fuel_number));
    if (find_fuel_model(number, FireConventions::flammap, landscape.custom_fuels) == nullptr)
      key.reject("no fuel model that burns has that number");
    if (!factors.emplace(number, factor.number(0, 20)).second)
      key.reject("that model is given twice; keep one");
  };
  return as::entries("{102: 0.8, all: 0.9}", {Binding::Type::number, {"0", "20"}}, read, [&](KeyList& key) {
    if (fire.all_rates_factor) key("all", as::number(fire.all_rates_factor, 0, 20));
    for (auto& [model, factor] : factors) key(std::to_string(model), as::number(factor, 0, 20));
  });
}

/// Reads the name that the user gives to a layer or to a term, which must differ from all those before it.
std::string read_own_name(const Setting& key, const FireSettings& fire,
                          const std::vector<Expression>& terms = {}) {
  constexpr std::size_t max_names = 100;
  static const std::regex form("[a-z][a-z0-9_]*");
  std::string name = lower_case(key.text());
  if (name.size() > 40 || !std::regex_match(name, form)) key.reject("use a name of letters, digits and _");
  if (is_built_in_name(name) || std::ranges::count(fire.layers, name, &FormulaLayer::name) > 0 ||
      std::ranges::count(terms, name, &Expression::name) > 0)
    key.reject("that name is taken; choose another");
  if (fire.layers.size() + terms.size() == max_names)
    key.reject("the limit is " + counted(max_names, "name"));
  return name;
}

Binding bind_formula_layers(FireSettings& fire) {
  const auto read = [&](const Setting& key, const Setting& source) {
    FormulaLayer& layer = fire.layers.emplace_back(FormulaLayer{read_own_name(key, fire)});
    const std::optional<double> constant = source.is_section() ? std::nullopt : parse_number(source.text());
    layer.constant = constant.value_or(0);
    if (!constant) layer.file = source.dataset();
  };
  return as::entries("{curing: curing.tif}", {Binding::Type::any}, read, [&](KeyList& key) {
    for (FormulaLayer& layer : fire.layers)
      key(layer.name, layer.file ? as::dataset(layer.file) : Binding{.value = as::digits(layer.constant)});
  });
}

Expression read_expression(const std::string& name, const Setting& setting) {
  constexpr std::size_t max_length = 2000;
  if (setting.text().size() > max_length)
    setting.reject("the limit is " + counted(max_length, "character") + "; name its parts under `where:`");
  return {name, setting.text(), setting.where()};
}

Binding bind_expression(auto& member, const char* name) {
  const auto read = [name](const Setting& setting) { return read_expression(name, setting); };
  return as::custom(member, read, std::mem_fn(&Expression::text), {"expression"});
}

void formula_keys(KeyList& key, SpreadFormula& formula, const FireSettings& fire) {
  const auto read_term = [&](const Setting& name, const Setting& term) {
    formula.terms.push_back(read_expression(read_own_name(name, fire, formula.terms), term));
  };
  const auto list_terms = [&](KeyList& terms) {
    for (const Expression& term : formula.terms) terms(term.name, {.value = term.text});
  };
  key("where", as::entries("{dryness: 100 - humidity}", {}, read_term, list_terms), "Named terms, in order.");
  key("rate", bind_expression(formula.rate, "rate"), "The head's rate of spread, from 0 to 1,500 m/min.")
      .required_if(true, "0.9 * wind_kmh");
  key("length_to_breadth", bind_expression(formula.length_to_breadth, "length_to_breadth"),
      "The shape, 1 to 50.")
      .required_if(true, "1 + 0.05 * wind_kmh");
  key("intensity", bind_expression(formula.intensity, "intensity"),
      "The intensity in kW/m, for flame lengths.");
}

Binding bind_formulas(FireSettings& fire) {
  const auto bind = [&fire](SpreadFormula& formula) {
    return as::section([&](KeyList& key) { formula_keys(key, formula, fire); });
  };
  const auto read = [&fire, bind](const Setting& key, const Setting& body) {
    const int code = static_cast<int>(key.whole_number(0, 2'000'000'000));
    if (std::ranges::count(fire.formulas, code, &SpreadFormula::code) > 0)
      key.reject("that code is given twice; keep one");
    if (fire.rate_factors.contains(code))
      key.reject("fire.rate_factors names that code too; put the factor in the formula");
    if (fire.formulas.size() == max_formulas) key.reject("the limit is " + counted(max_formulas, "formula"));
    GivenKeys ignored;
    read_value(bind(fire.formulas.emplace_back(SpreadFormula{code})), body, ignored);
    std::ranges::sort(fire.formulas, {}, &SpreadFormula::code);
  };
  const auto list = [&fire, bind](KeyList& key) {
    for (SpreadFormula& formula : fire.formulas) key(std::to_string(formula.code), bind(formula));
  };
  const auto any = [&fire](KeyList& key) { formula_keys(key, key.spare<SpreadFormula>(), fire); };
  return as::entries("{300: {rate: 0.9 * wind_kmh, length_to_breadth: 2}}", as::section(any), read, list);
}

}  // namespace

std::set<std::string> words_in_formulas(const FireSettings& fire) {
  std::set<std::string> words;
  const auto is_sign = [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; };
  for (const SpreadFormula& formula : fire.formulas) {
    std::string text = formula.rate.text + " " + formula.length_to_breadth.text;
    if (formula.intensity) text += " " + formula.intensity->text;
    for (const Expression& term : formula.terms) text += " " + term.text;
    std::ranges::replace_if(text, is_sign, ' ');
    std::istringstream stream(lower_case(text));
    for (std::string word; stream >> word;) words.insert(word);
  }
  return words;
}

void fire_keys(KeyList& key, KeyContext context) {
  using enum FireMethod;
  using enum FireConventions;
  using enum CrownMethod;
  Case& settings = context.settings;
  FireSettings& fire = settings.fire;
  key("method",
      as::choice(fire.method,
                 {{"travel-time", travel_time}, {"automaton", automaton}, {"level-set", level_set}}),
      "The spread engine. The [automaton](automaton.md) and the [level set](models.md#the-level-set) are far "
      "slower checks.");
  key("automaton", as::section([&](KeyList& own) { automaton_keys(own, fire.automaton); }),
      "The automaton's settings.")
      .acts_if(fire.method == automaton, "under fire.method: automaton")
      .printed_if(fire.method == automaton);
  key("conventions", as::choice(fire.conventions, {{"flammap", flammap}, {"behave", behave}}),
      "The program to follow [where the two differ](models.md#conventions).");
  key("crown",
      as::choice(fire.crown, {{"finney", finney}, {"scott-reinhardt", scott_reinhardt}, {"none", none}}),
      "The model of crown fire. By default it is `finney` if all four canopy layers exist, else `none`.");
  const auto spotting_keys = [&fire](KeyList& own) {
    own("probability", as::number(fire.spot_probability, 0, 1), "A torching cell's chance of an ember.")
        .required_if(true, "0.05");
    own("delay", as::quantity(fire.spot_delay_s, as::minutes, "0 min", "24 h"),
        "The time until an ember's fire spreads.")
        .printed_if(fire.spot_delay_s > 0);
  };
  key("spotting", as::section(spotting_keys), "Turns on [embers](models.md#spotting), which need crown fire.")
      .allowed_if(fire.method == travel_time || fire.spot_probability == 0, "under fire.method: travel-time")
      .printed_if(fire.spot_probability > 0);
  key("acceleration", as::flag(fire.accelerates),
      "Makes a front [take time to speed up](models.md#acceleration), as in FARSITE.")
      .allowed_if(fire.method == travel_time || !fire.accelerates, "under fire.method: travel-time")
      .printed_if(fire.accelerates);
  key("containment", as::section([&fire](KeyList& own) { containment_keys(own, fire.containment); }),
      "[What ends a fire](seasons.md#how-a-fire-burns).")
      .allowed_if(settings.given_keys.contains("history") && !settings.landscape.is_fbp,
                  "with a history of weather and fire records")
      .printed_if(settings.history.is_on);
  key("rate_factors", bind_rate_factors(fire, settings.landscape),
      "Multiplies a fuel model's surface rate of spread, and so its intensity, by 0 to 20. `all` is a "
      "further factor on every model and formula.");
  const std::set<std::string> words = words_in_formulas(fire);
  Key& layers = key("layers", bind_formula_layers(fire), "Rasters or numbers, under names that formulas use.")
                    .allowed_if(settings.given_keys.contains("fire.formulas"), "with fire.formulas");
  for (const FormulaLayer& layer : fire.layers)
    layers.object_if(!words.contains(layer.name), Key::Response::warn,
                     "has " + layer.name + ", which no formula uses");
  key("formulas", bind_formulas(fire), "[Spread models of your own](forecast.md#formulas), by fuel code.");
  fbp_stand_key(key, settings);
  refuse_under_fbp(key, settings, {"conventions", "crown", "spotting", "layers", "formulas"});
  key.after_reading = [&fire, &landscape = settings.landscape](const Setting& section) {
    fire.setting = section.where();
    for (const SpreadFormula& formula : fire.formulas) landscape.formula_codes.push_back(formula.code);
  };
}

}  // namespace burnscape
