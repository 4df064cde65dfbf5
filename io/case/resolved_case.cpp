#include "io/case/resolved_case.hpp"

#include <filesystem>

#include "base/hash.hpp"
#include "io/case/case_keys.hpp"
#include "io/weather/moisture_file.hpp"

namespace burnscape {
namespace {

/// The resolved case is printed for people, or for the fingerprint, in which every path is the word "file".
enum class Audience { person, fingerprint };

YAML::Node print_file(const InputFile& file, Audience audience) {
  namespace fs = std::filesystem;
  const std::string path =
      audience == Audience::person ? fs::weakly_canonical(fs::absolute(file.path)).string() : "file";
  if (file.layer.empty()) return YAML::Node(path);
  YAML::Node node;
  node.SetStyle(YAML::EmitterStyle::Flow);
  node["file"] = path;
  node["layer"] = file.layer;
  return node;
}

/// Returns nothing for a key that has no value. A section with fixed keys, of which none is printed, is null.
std::optional<YAML::Node> print_value(const Binding& binding, Audience audience) {
  if (const auto* text = std::get_if<std::string>(&binding.value)) return YAML::Node(*text);
  if (const auto* file = std::get_if<InputFile>(&binding.value)) return print_file(*file, audience);
  if (const auto* items = std::get_if<std::vector<std::string>>(&binding.value)) return YAML::Node(*items);
  const KeyList keys(binding);
  if (keys.empty()) return std::nullopt;
  YAML::Node section(YAML::NodeType::Null);
  for (const Key& key : keys) {
    if (!key.is_printed || (audience == Audience::fingerprint && !key.is_fingerprinted)) continue;
    std::optional<YAML::Node> node = print_value(key.binding, audience);
    if (!node) continue;
    if (key.is_inline || node->IsSequence()) node->SetStyle(YAML::EmitterStyle::Flow);
    binding.is_list ? section.push_back(*node) : void(section[key.name] = *node);
  }
  return section;
}

/// Takes a copy of the case, because bindings need members that they could change.
std::string print_case(Case settings, Audience audience) {
  Observer quiet;
  return YAML::Dump(
             print_value(bind_case({settings, Purpose::run, quiet}), audience).value_or(YAML::Node())) +
         "\n";
}

void add_codes(const FireCodes& codes, Digest& digest) {
  if (codes != FireCodes{}) digest.add_bytes(std::as_bytes(std::span(&codes, 1)));
}

void add_stream(const WeatherStream& stream, bool with_sky, Digest& digest) {
  digest.add_bytes(std::as_bytes(std::span(stream.timestamps_s)));
  for (const StreamRow& row : stream.rows) {
    digest.add(row.wind_speed_ms)
        .add(row.wind_from_deg)
        .add(row.air.temperature_c.value_or(0))
        .add(row.air.humidity_pct.value_or(0));
    for (const MoistureClass& kind : moisture_classes) digest.add(row.moisture.*kind.member);
    add_codes(row.codes, digest);
    if (with_sky) digest.add(row.rain_cm.value_or(0)).add(row.cloud_cover.value_or(-1));
  }
}

void add_timetables(const Weather& weather, Digest& digest) {
  if (weather.wind_series)
    digest.add_bytes(std::as_bytes(std::span(weather.wind_series->timestamps_s)))
        .add_bytes(std::as_bytes(std::span(weather.wind_series->grids)));
  if (weather.stream) add_stream(*weather.stream, weather.needs_sun(), digest);
  if (weather.conditioning.stream) add_stream(*weather.conditioning.stream, true, digest);
}

}  // namespace

std::string resolved_case(const Case& settings) { return print_case(settings, Audience::person); }

std::uint64_t settings_digest(const Case& settings) {
  Digest digest;
  // The stored fingerprints of release 1 begin with this number.
  digest.add(1).add_text(print_case(settings, Audience::fingerprint));
  // The tables that the case reader has read whole are fingerprinted here, by their values.
  for (const auto& [model, moisture] : settings.weather.moisture) {
    digest.add(model);
    for (const MoistureClass& kind : moisture_classes) digest.add(moisture.*kind.member);
  }
  for (const Scenario& row : settings.weather.scenarios) {
    digest.add(row.weight).add(row.wind_speed_ms).add(row.wind_from_deg).add(row.duration_s).add(row.zone);
    for (const MoistureClass& kind : moisture_classes) digest.add(row.moisture.*kind.member);
    add_codes(row.codes, digest);
    if (const std::optional<double> start_s = row.start_s) digest.add(*start_s);
  }
  add_timetables(settings.weather, digest);
  if (settings.history.days) digest.add(settings.history.days->fingerprint());
  if (const std::optional<Vec2> place = settings.weather.foliage_place) digest.add(narrow(*place));
  for (const FuelModel& model : settings.landscape.custom_fuels) {
    digest.add(model.number).add(model.dynamic);
    for (const double value :
         {model.dead_1h_lb_ft2, model.dead_10h_lb_ft2, model.dead_100h_lb_ft2, model.herb_lb_ft2,
          model.woody_lb_ft2, model.dead_1h_sav_per_ft, model.herb_sav_per_ft, model.woody_sav_per_ft,
          model.depth_ft, model.dead_extinction, model.dead_heat_btu_lb, model.live_heat_btu_lb})
      digest.add(value);
  }
  return digest.value();
}

}  // namespace burnscape
