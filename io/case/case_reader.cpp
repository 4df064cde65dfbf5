#include "io/case/case_reader.hpp"

#include "io/case/case_document.hpp"
#include "io/case/case_keys.hpp"
#include "io/tables/text_file.hpp"

namespace burnscape {
namespace {

void refuse_if_objected_to(const Key& key, const Setting& setting) {
  for (const auto& [response, message] : key.objections) {
    if (response == Key::Response::refuse) setting.reject(message);
  }
}

void read_key(const Binding& parent, std::size_t index, const Setting& section, GivenKeys& given) {
  const KeyList keys(parent);
  const Key& key = keys[index];
  const Setting setting = key.example.empty() ? section[key.name] : section.require(key.name, key.example);
  // A section of the top level is read even if it is absent, because some of its keys may be required.
  if (!section.find(key.name) && !(section.key().empty() && key.binding.declare)) return;
  refuse_if_objected_to(key, setting);
  read_value(key.binding, setting, given);
  refuse_if_objected_to(KeyList(parent)[index], setting);  // A condition may depend on the value just read.
}

void read_section(const Binding& binding, const Setting& section, GivenKeys& given) {
  const KeyList keys(binding);
  std::vector<std::string> names;
  for (const Key& key : keys) {
    names.push_back(key.name);
    if (const auto setting = section.find(key.name)) given[setting->key()] = setting->where();
  }
  section.allow_only(names);
  if (keys.before_reading) keys.before_reading(section);
  for (const int last : {0, 1}) {
    for (std::size_t index = 0; index < keys.size(); ++index) {
      if (std::ranges::count(keys.read_last, names[index]) == last) read_key(binding, index, section, given);
    }
  }
  if (keys.after_reading) keys.after_reading(section);
}

void report_objections(const Binding& section, const std::string& prefix, const KeyContext& context) {
  for (const Key& key : KeyList(section)) {
    const auto given = context.settings.given_keys.find(prefix + key.name);
    if (given == context.settings.given_keys.end()) continue;
    for (const auto& [response, message] : key.objections) {
      if (response == Key::Response::warn) context.observer.warn(given->second + " " + message);
      if (response == Key::Response::note) context.observer.note(given->second + " " + message);
    }
    report_objections(key.binding, given->first + ".", context);
  }
}

void top_level_keys(KeyList& key, KeyContext context) {
  Case& settings = context.settings;
  const auto section = [context](void (*declare)(KeyList&, KeyContext), Binding shorthand = {}) {
    return as::section([context, declare](KeyList& own) { declare(own, context); }, std::move(shorthand));
  };
  const auto read_stack = [&settings](const Setting& file) {
    if (settings.given_keys.contains("landscape"))
      settings.landscape = {.stack = file.file(), .setting = file.where()};
  };
  key("landscape", section(landscape_keys, {.read = read_stack}), "The terrain, fuel and canopy.")
      .required_if(context.purpose != Purpose::climate, "ridge.lcp");
  key("north", as::choice(settings.north, north_choices), "What inputs and outputs mean by north.");
  key("seed", as::whole_number(settings.seed, 0), "Seeds every random draw.");
  key("weather", section(weather_keys), "The open wind, the fuel moisture and the time to burn.");
  key("wind", section(wind_keys), "How the wind in each cell is found.");
  key("ignitions", section(ignitions_keys), "Where fires start.")
      .printed_if(settings.ignitions.pattern.index() != 0);
  key("fire", section(fire_keys), "How fires spread.");
  key("output", section(output_keys), "The products that a run adds to burn probability.");
  key("history", section(history_keys), "The records from which [seasons are drawn](seasons.md).")
      .printed_if(settings.has_courses());
  key.read_last = {"weather", "ignitions", "output"};
  // `history` is read before `weather`, and must know whether that has zones.
  key.before_reading = [&settings](const Setting& top) {
    if (const auto zones = top["weather"].find("zones")) settings.given_keys[zones->key()] = zones->where();
  };
}

}  // namespace

void read_value(const Binding& binding, const Setting& setting, GivenKeys& given) {
  if (binding.declare && !binding.entry && (setting.is_section() || !binding.read))
    return read_section(binding, setting, given);
  if (binding.read) binding.read(setting);
}

Binding bind_case(KeyContext context) {
  return as::section([context](KeyList& key) { top_level_keys(key, context); });
}

std::string read_case_text(const std::string& path) { return read_text({path, ""}, std::size_t{1} << 20); }

Purpose purpose_of(const CaseText& source) {
  const Setting top = load_case_document(source.path, source.text, source.overrides);
  const Setting weather = top["weather"];
  if (top.find("ignitions") || top.find("history") || weather.find("duration") || weather.find("end") ||
      weather.find("scenarios"))
    return Purpose::run;
  return weather.find("moisture") || top["fire"].find("formulas") ? Purpose::behavior : Purpose::wind;
}

Case read_case(const CaseText& source, Purpose purpose, Observer& observer) {
  Case settings;
  const Setting top = load_case_document(source.path, source.text, source.overrides);
  read_value(bind_case({settings, purpose, observer}), top, settings.given_keys);
  if (settings.fire.method == FireMethod::automaton && settings.weather.changes())
    throw InputError(settings.fire.setting +
                     ".method must be travel-time or level-set for weather that changes");
  return settings;
}

void warn_of_unused_keys(Case settings, Purpose purpose, Observer& observer) {
  const KeyContext context{settings, purpose, observer};
  report_objections(bind_case(context), "", context);
}

}  // namespace burnscape
