#include "io/case/case_keys.hpp"
#include "io/landscape/fuel_map.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_treatments = 100;

int read_fuel_model(const Setting& setting, bool is_fbp) {
  if (parse_number(setting.text())) return static_cast<int>(setting.whole_number(0, INT32_MAX));
  const std::optional<int> model = is_fbp ? code_of_fbp_fuel(fbp_fuel_named(setting.text()).value_or(-1))
                                          : fuel_model_named(setting.text());
  if (!model)
    setting.reject(is_fbp ? "give an FBP fuel type, as in D-1"
                          : "give a fuel model's number or code, as in 183 or TL3");
  return *model;
}

Binding bind_treated_fuel(Treatment& treatment, bool is_fbp) {
  Binding binding{.type = Binding::Type::any, .range = {"model, or as in `{165: 183}`"}};
  binding.read = [&treatment, is_fbp](const Setting& setting) {
    if (!setting.is_section()) return void(treatment.fuel = read_fuel_model(setting, is_fbp));
    for (const auto& [from, to] : setting.pairs("{165: 183}")) {
      if (!treatment.fuel_changes.emplace(read_fuel_model(from, is_fbp), read_fuel_model(to, is_fbp)).second)
        from.reject("that model is given twice; keep one");
    }
  };
  if (treatment.fuel) binding.value = std::to_string(*treatment.fuel);
  if (treatment.fuel_changes.empty()) return binding;
  binding.declare = [&treatment](KeyList& key) {
    for (auto& [from, to] : treatment.fuel_changes) key(std::to_string(from), as::whole_number(to, 0));
  };
  return binding;
}

Binding bind_canopy_level(std::optional<double>& member, Layer layer) {
  if (layer == Layer::bulk_density)
    return as::quantity(member, {1, " kg/m3", Dimension::density}, "0 kg/m3", "1 kg/m3");
  if (layer != Layer::cover) return as::quantity(member, as::metres, "0 m", "150 m");
  const auto read = [](const Setting& setting) {
    if (const double bare = parse_number(setting.text()).value_or(0); bare > 0 && bare < 1)
      setting.reject("cover is in percent, so write 40% for four tenths, or 0.4% if that is meant");
    return setting.percentage(0, 100);
  };
  return as::custom(member, read, as::percent, {"0%", "100%"});
}

void canopy_rule_keys(KeyList& key, CanopyRule& rule, Layer layer) {
  key("set", bind_canopy_level(rule.set, layer), "The new value.");
  key("times", as::number(rule.times, 0, 100), "A factor on the value.");
  key("at_least", bind_canopy_level(rule.at_least, layer), "Raises lower values.");
  key("at_most", bind_canopy_level(rule.at_most, layer), "Lowers higher values.");
  key.after_reading = [&rule](const Setting& section) {
    if (rule.at_most && rule.at_least > rule.at_most) section.reject("at_least is above at_most; swap them");
  };
}

void treatment_keys(KeyList& key, Treatment& treatment, bool is_fbp) {
  key("file", as::path_of(treatment.file), "A vector file.").required_if(true, "units.gpkg");
  key("layer", as::layer_of(treatment.file), "The layer to read.");
  key("where", as::custom(treatment.where, &Setting::text, as::unless_empty, {"text"}),
      "An OGR attribute filter, as in `phase = 1`.");
  key("fuel", bind_treated_fuel(treatment, is_fbp),
      "The model of every burnable cell, or what each model becomes.");
  for (auto index = static_cast<std::size_t>(Layer::cover); CanopyRule & rule : treatment.canopy) {
    const auto declare = [&rule, layer = static_cast<Layer>(index)](KeyList& own) {
      canopy_rule_keys(own, rule, layer);
    };
    key(layer_names.at(index++), as::section(declare), "A rule for that layer.").printed_if(rule.acts());
  }
  key.after_reading = [&treatment](const Setting& section) {
    if (!treatment.fuel && treatment.fuel_changes.empty() &&
        std::ranges::none_of(treatment.canopy, &CanopyRule::acts))
      section.reject("say what it changes, as in `fuel: 183` or `canopy_cover: {times: 0.6}`");
  };
}

}  // namespace

Binding bind_treatments(LandscapeSettings& landscape) {
  return as::list_of(
      landscape.treatments,
      [&landscape](KeyList& key, Treatment& one) { treatment_keys(key, one, landscape.is_fbp); },
      max_treatments, "[{file: units.gpkg, fuel: 183}]");
}

}  // namespace burnscape
