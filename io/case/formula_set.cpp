#include "io/case/formula_set.hpp"

#include <deque>
#include <regex>

#include <fmt/ranges.h>
#include <muParser.h>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "model/periods.hpp"
#include "model/scenarios.hpp"

namespace burnscape {
namespace {

/// A name that every formula may use.
struct BuiltIn {
  const char* name;
  double (*value)(const FormulaInputs&);
  const char* source = "";  ///< The key that gives the value, if a case may leave it out.
};

template <double Moisture::* Member>
double percent_of(const FormulaInputs& at) {
  return at.moisture.*Member / units::percent;
}

double degrees_of(double rise) { return std::atan(rise) / math::degree; }

using Inputs = const FormulaInputs&;
constexpr const char* from_moisture = "weather.moisture";
constexpr std::array<BuiltIn, 17> built_ins{{
    {"wind_kmh", [](Inputs at) { return at.wind_20ft_ms / units::km_per_hour; }},
    {"wind_ms", [](Inputs at) { return at.wind_20ft_ms; }},
    {"wind_mph", [](Inputs at) { return at.wind_20ft_ms / units::mile_per_hour; }},
    {"wind10_kmh", [](Inputs at) { return 1.15 * at.wind_20ft_ms / units::km_per_hour; }},
    {"slope", [](Inputs at) { return degrees_of(length(widen(at.land.gradient))); }},
    {"upslope", [](Inputs at) { return degrees_of(at.rise_ahead); }},
    {"elevation", [](Inputs at) { return double{at.land.elevation_m}; }},
    {"canopy_cover", [](Inputs at) { return 100.0 * at.land.canopy.cover; }},
    {"canopy_height", [](Inputs at) { return double{at.land.canopy.height_m}; }},
    {"pi", [](Inputs) { return math::pi; }},
    {"dead_1h", percent_of<&Moisture::dead_1h>, from_moisture},
    {"dead_10h", percent_of<&Moisture::dead_10h>, from_moisture},
    {"dead_100h", percent_of<&Moisture::dead_100h>, from_moisture},
    {"live_herb", percent_of<&Moisture::live_herb>, from_moisture},
    {"live_woody", percent_of<&Moisture::live_woody>, from_moisture},
    {"temperature", [](Inputs at) { return at.air.temperature_c.value_or(NAN); }, "weather.temperature"},
    {"humidity", [](Inputs at) { return at.air.humidity_pct.value_or(NAN); }, "weather.humidity"},
}};

/// An Evaluator is one parsed formula. It holds the values of its names, so each thread needs its own.
class Evaluator {
 public:
  Evaluator(const SpreadFormula& formula, const std::vector<FormulaLayer>& layers) : formula_(formula) {
    for (const BuiltIn& known : built_ins) names_.emplace_back(known.name);
    for (const FormulaLayer& layer : layers) names_.push_back(layer.name);
    inputs_ = names_.size();
    values_.resize(inputs_ + formula.terms.size() + 3);
    for (const Expression& term : formula.terms) parse(term);
    parse(formula.rate);
    parse(formula.length_to_breadth);
    if (formula.intensity) parse(*formula.intensity);
  }

  FormulaFire operator()(Inputs at) {
    for (const auto& [index, user] : used_) {
      values_[index] =
          index < built_ins.size() ? built_ins[index].value(at) : at.layers[index - built_ins.size()];
      if (std::isnan(values_[index]))
        throw InputError(
            fmt::format("{} uses {}, which has no value at x {:.10g}, y {:.10g}; fill that layer's holes",
                        user->setting, names_[index], at.place.x, at.place.y));
    }
    for (std::size_t index = 0; index < parsers_.size(); ++index) {
      values_[inputs_ + index] = parsers_[index].Eval();
      if (!std::isfinite(values_[inputs_ + index])) reject(index, at, "a finite number");
    }
    const auto result = [&](std::size_t offset, double lowest, double highest, const char* unit) {
      const std::size_t index = formula_.terms.size() + offset;
      // Rounding to float means that the last bits of the C library's functions seldom reach a result.
      const double value = static_cast<float>(std::clamp(values_[inputs_ + index], -1e30, 1e30));
      if (value < lowest || value > highest)
        reject(index, at, fmt::format("{} to {}{}", lowest, highest, unit));
      return value;
    };
    return {result(0, 0, 1500, " m/min") / units::minute, result(1, 1, 50, ""),
            formula_.intensity ? std::optional(1000 * result(2, 0, 1e6, " kW/m")) : std::nullopt};
  }

  /// Maps the index of each input that the formula uses to the first expression that uses it.
  [[nodiscard]] const std::map<std::size_t, const Expression*>& used() const { return used_; }

 private:
  void parse(const Expression& expression) {
    // In muparser, = assigns to a name, and rnd draws a number that ignores the seed.
    static const std::regex forbidden("(^|[^<>=!])=($|[^=])|\\brnd\\b");
    const std::string text = lower_case(expression.text);
    if (std::regex_search(text, forbidden))
      throw InputError(expression.setting + " has = or rnd; compare with ==, and name parts under `where:`");
    mu::Parser& parser = parsers_.emplace_back();
    try {
      for (std::size_t index = 0; index < names_.size(); ++index)
        parser.DefineVar(names_[index], &values_[index]);
      parser.SetExpr(text);
      for (const auto& [name, place] : parser.GetUsedVar()) {
        const std::size_t index = std::ranges::find(names_, name) - names_.begin();
        if (index == names_.size())
          throw InputError(fmt::format(
              "{} has the unknown name {} at character {}; did you mean {}? The names here are {}",
              expression.setting, name, text.find(name) + 1, nearest_word(name, names_),
              fmt::join(names_, ", ")));
        if (index < inputs_) used_.try_emplace(index, &expression);
      }
      parser.Eval();
    } catch (const mu::ParserError& error) {
      throw InputError(expression.setting + " is no formula: " + error.GetMsg());
    }
    if (parser.GetNumResults() != 1)
      throw InputError(expression.setting +
                       " has a comma outside a function; write numbers with a decimal point");
    names_.push_back(expression.name);
    expressions_.push_back(&expression);
  }

  [[noreturn]] void reject(std::size_t index, Inputs at, const std::string& allowed) const {
    std::string given;
    for (const auto& [input, user] : used_)
      given += fmt::format(", {}{} = {:.6g}", given.empty() ? "where " : "", names_[input], values_[input]);
    throw InputError(fmt::format("{} gives {:.6g} at x {:.10g}, y {:.10g}{}; it must give {}",
                                 expressions_[index]->setting, values_[inputs_ + index], at.place.x,
                                 at.place.y, given, allowed));
  }

  const SpreadFormula& formula_;
  std::vector<std::string> names_;  ///< The names of the inputs, and then those of the expressions.
  std::vector<double> values_;
  std::size_t inputs_ = 0;
  std::deque<mu::Parser> parsers_;
  std::vector<const Expression*> expressions_;
  std::map<std::size_t, const Expression*> used_;
};

void require_inputs(const Evaluator& evaluator, const Weather& weather) {
  const LandCell land;
  const Scenario own = weather.own_scenario();
  for (const Scenario& scenario :
       weather.scenarios.empty() ? std::span(&own, 1) : std::span(weather.scenarios)) {
    const Conditions start = weather_at_start(scenario, weather);
    const Moisture unstated = weather.moisture.empty() ? Moisture{NAN, NAN, NAN, NAN, NAN} : Moisture{};
    const FormulaInputs at{.land = land, .moisture = moisture_in(start, unstated), .air = start.air};
    for (const auto& [index, user] : evaluator.used()) {
      if (index < built_ins.size() && std::isnan(built_ins[index].value(at)))
        throw InputError(fmt::format("{} uses {}; give it in {}, or in weather.stream", user->setting,
                                     built_ins[index].name, built_ins[index].source));
    }
  }
}

}  // namespace

bool is_built_in_name(const std::string& name) {
  return std::ranges::any_of(built_ins, [&](const BuiltIn& known) { return name == known.name; }) ||
         mu::Parser().GetFunDef().contains(name) || name == "rate" || name == "length_to_breadth" ||
         name == "intensity";
}

FormulaSet compile_formulas(const Case& settings) {
  for (const SpreadFormula& formula : settings.fire.formulas)
    require_inputs(Evaluator(formula, settings.fire.layers), settings.weather);
  return [fire = std::make_shared<const FireSettings>(settings.fire)](int formula, Inputs at) {
    thread_local std::shared_ptr<const FireSettings> owner;
    thread_local std::map<int, Evaluator> evaluators;
    if (owner != fire) {
      evaluators.clear();
      owner = fire;
    }
    return evaluators.try_emplace(formula, fire->formulas[formula], fire->layers).first->second(at);
  };
}

}  // namespace burnscape
