#include "io/case/resolved_case.hpp"

#include <filesystem>

#include "base/calendar.hpp"
#include "base/hash.hpp"
#include "io/case/choices.hpp"
#include "io/landscape/layer_units.hpp"
#include "io/weather/moisture_file.hpp"

namespace burnscape {
namespace {

/// The text without paths identifies stored results, so a new key must be left out while it has its default.
class CaseWriter {
 public:
  CaseWriter(const Case& settings, bool with_paths) : case_(settings), with_paths_(with_paths) {}

  [[nodiscard]] std::string text() const {
    YAML::Node top;
    top["landscape"] = landscape();
    top["north"] = word_for(case_.north);
    top["seed"] = case_.seed;
    top["weather"] = weather();
    top["wind"] = wind();
    if (case_.ignitions.pattern.index() != 0) top["ignitions"] = ignitions();
    top["fire"] = fire();
    top["output"] = output();
    return YAML::Dump(top) + "\n";
  }

 private:
  [[nodiscard]] std::string path_of(const InputFile& file) const {
    return with_paths_ ? std::filesystem::weakly_canonical(std::filesystem::absolute(file.path)).string()
                       : "file";
  }

  void name_file(YAML::Node& node, const char* key, const std::optional<InputFile>& file) const {
    if (file) node[key] = dataset(*file);
  }

  [[nodiscard]] YAML::Node dataset(const InputFile& file) const {
    if (file.layer.empty()) return YAML::Node(path_of(file));
    YAML::Node node;
    node.SetStyle(YAML::EmitterStyle::Flow);
    node["file"] = path_of(file);
    node["layer"] = file.layer;
    return node;
  }

  [[nodiscard]] YAML::Node layer(Layer kind, const LayerSettings& source) const {
    const LayerUnit stated = source.unit.value_or(LayerUnit{});
    if (source.file.path.empty()) {
      const std::string unit = unit_text(kind, {1, stated.encoding});
      return YAML::Node(concat(source.constant * stated.scale, unit.empty() ? "" : " ", unit));
    }
    YAML::Node node;
    node.SetStyle(YAML::EmitterStyle::Flow);
    node["file"] = path_of(source.file);
    if (!source.file.layer.empty()) node["layer"] = source.file.layer;
    if (const std::string unit = unit_text(kind, stated); !unit.empty()) node["unit"] = unit;
    if (kind == Layer::aspect) node["north"] = word_for(case_.landscape.aspect_north.value_or(case_.north));
    return node;
  }

  [[nodiscard]] YAML::Node landscape() const {
    const LandscapeSettings& source = case_.landscape;
    YAML::Node node;
    name_file(node, "file", source.stack);
    for (std::size_t index = 0; index < layer_count; ++index) {
      if (const auto& given = source.layers[index])
        node[layer_names[index]] = layer(static_cast<Layer>(index), *given);
    }
    if (source.fuel_map.kind == FuelMapKind::corine) node["fuel_map"] = "corine";
    if (source.fuel_map.kind == FuelMapKind::corine_index) node["fuel_map"] = "corine-index";
    if (source.fuel_map.kind == FuelMapKind::file) node["fuel_map"] = path_of(source.fuel_map.file);
    name_file(node, "custom_fuels", source.custom_fuels_file);
    name_file(node, "barriers", source.barriers);
    if (source.resolution_m) node["resolution"] = concat(*source.resolution_m, " m");
    if (!source.crs.empty()) node["crs"] = source.crs;
    return node;
  }

  [[nodiscard]] YAML::Node weather() const {
    const Weather& source = case_.weather;
    YAML::Node node;
    if (!case_.wind.stations && !case_.wind.grids && !(source.stream && source.stream->has_wind)) {
      node["wind_speed"] = concat(source.wind_speed_ms / units::km_per_hour, " km/h");
      node["wind_from"] = concat(source.wind_from_deg);
    }
    if (!case_.wind.grids || !case_.wind.grids->index)
      node["wind_height"] = concat(source.wind_height_m, " m");
    if (source.moisture_file) {
      node["moisture"] = path_of(*source.moisture_file);
    } else if (!source.moisture.empty()) {
      for (std::size_t index = 0; index < moisture_classes.size(); ++index) {
        const MoistureClass& kind = moisture_classes[index];
        if (source.stream && source.stream->rows.front().moisture.*kind.member != inherited) continue;
        const std::optional<InputFile>& raster = source.moisture_rasters[index];
        node["moisture"][kind.name] =
            raster ? dataset(*raster)
                   : YAML::Node(concat(source.moisture.at(0).*kind.member / units::percent));
      }
      node["moisture"].SetStyle(YAML::EmitterStyle::Flow);
    }
    node["foliar_moisture"] = concat(source.foliar_moisture / units::percent);
    if (source.duration_s > 0) node["duration"] = concat(source.duration_s / units::minute, " min");
    name_file(node, "scenarios", source.scenario_file);
    name_file(node, "zones", source.zones);
    add_timeline(node);
    return node;
  }

  void add_timeline(YAML::Node& node) const {
    const Weather& source = case_.weather;
    if (source.stream) node["stream"] = path_of(source.stream->file);
    if (source.start_s) node["start"] = format_timestamp(*source.start_s);
    // The clock decides a result only through the moments, which are in the digest already.
    if (const std::optional<double> offset_s = source.clock.utc_offset_s(); offset_s && with_paths_)
      node["utc_offset"] = concat(*offset_s / units::hour);
    if (source.burn_period)
      node["burn_period"] =
          format_clock(source.burn_period->begin_s) + "-" + format_clock(source.burn_period->end_s);
    if (source.air.temperature_c) node["temperature"] = concat(*source.air.temperature_c, " C");
    if (source.air.humidity_pct) node["humidity"] = concat(*source.air.humidity_pct);
    if (!source.ensemble) return;
    node["ensemble"]["members"] = source.ensemble->members;
    node["ensemble"]["wind_speed"] = concat(source.ensemble->speed / units::percent, "%");
    node["ensemble"]["wind_from"] = concat(source.ensemble->turn_deg);
    node["ensemble"]["moisture"] = concat(source.ensemble->dead_moisture / units::percent, "%");
  }

  [[nodiscard]] YAML::Node wind() const {
    const WindSettings& source = case_.wind;
    YAML::Node node;
    node["model"] = word_for(source.model);
    if (source.mesh_m) node["mesh"] = concat(*source.mesh_m, " m");
    if (source.conventions != WindConventions::windninja)
      node["patch"] = concat(source.patch_m / 1000, " km");
    node["output_height"] = concat(source.output_height_m, " m");
    if (source.grids && source.grids->index) {
      node["grids"] = path_of(*source.grids->index);
    } else if (source.grids) {
      node["grids"]["speed"] = dataset(source.grids->speed);
      node["grids"]["from"] = dataset(source.grids->from);
      node["grids"]["unit"] = concat(source.grids->speed_unit_ms, " m/s");
    }
    if (source.model != WindModel::terrain) return node;
    node["conventions"] = word_for(source.conventions);
    node["stability"] = concat(source.stability);
    if (source.max_speedup) node["max_speedup"] = concat(*source.max_speedup);
    if (source.stations) node["stations"] = path_of(*source.stations);
    if (source.vegetation != Vegetation::from_landscape) node["vegetation"] = word_for(source.vegetation);
    node["tolerance"] = concat(source.tolerance);
    return node;
  }

  [[nodiscard]] YAML::Node ignitions() const {
    const auto* pattern = &case_.ignitions.pattern;
    YAML::Node node;
    if (const auto* every = std::get_if<IgnitionsEvery>(pattern)) node["every"] = every->cells;
    if (const auto* grid = std::get_if<IgnitionGrid>(pattern))
      node["grid"] = concat(grid->columns, "x", grid->rows);
    if (const auto* list = std::get_if<IgnitionFile>(pattern)) {
      node["file"] = path_of(list->file);
      if (!list->file.layer.empty()) node["layer"] = list->file.layer;
      node["together"] = list->together;
    }
    if (const auto* random = std::get_if<RandomIgnitions>(pattern)) {
      node[random->seasons > 0 ? "seasons" : "random"] =
          random->seasons > 0 ? random->seasons : random->fires;
      if (random->seasons > 0) node["fires_per_season"] = concat(random->fires_per_season);
      name_file(node, "density", random->density);
    }
    if (case_.ignitions.only) node["only"] = *case_.ignitions.only;
    return node;
  }

  [[nodiscard]] YAML::Node fire() const {
    YAML::Node node;
    node["method"] = word_for(case_.fire.method);
    if (case_.fire.method == FireMethod::automaton) {
      const AutomatonSettings& automaton = case_.fire.automaton;
      node["automaton"]["mapping"] = word_for(automaton.mapping);
      node["automaton"]["neighbors"] = automaton.neighbours;
      node["automaton"]["jitter"] = concat(automaton.jitter);
      node["automaton"]["cluster"] = automaton.batch_size;
      node["automaton"]["step"] = concat(automaton.step);
    }
    node["conventions"] = word_for(case_.fire.conventions);
    if (case_.fire.crown) node["crown"] = word_for(*case_.fire.crown);
    if (case_.fire.spot_probability > 0)
      node["spotting"]["probability"] = concat(case_.fire.spot_probability);
    for (const auto& [model, factor] : case_.fire.rate_factors)
      node["rate_factors"][concat(model)] = concat(factor);
    for (const FormulaLayer& own : case_.fire.layers)
      node["layers"][own.name] = own.file ? dataset(*own.file) : YAML::Node(concat(own.constant));
    for (const SpreadFormula& formula : case_.fire.formulas) {
      YAML::Node parts = node["formulas"][concat(formula.code)];
      for (const Expression& term : formula.terms) parts["where"][term.name] = term.text;
      parts["rate"] = formula.rate.text;
      parts["length_to_breadth"] = formula.length_to_breadth.text;
      if (formula.intensity) parts["intensity"] = formula.intensity->text;
    }
    return node;
  }

  [[nodiscard]] YAML::Node output() const {
    const OutputSettings& source = case_.output;
    YAML::Node node;
    node["arrival_time"] = source.arrival_time;
    for (const double break_m : source.flame_breaks_m) node["flame_length"].push_back(concat(break_m, " m"));
    if (!source.flame_breaks_m.empty()) node["flame_length"].SetStyle(YAML::EmitterStyle::Flow);
    name_file(node, "assets", source.assets);
    if (source.target_error) node["target_error"] = concat(*source.target_error / units::percent, "%");
    if (source.isochrone_s)
      node["isochrones"] =
          *source.isochrone_s > 0 ? concat(*source.isochrone_s / units::minute, " min") : "false";
    for (const double time_s : source.times_s)
      node["times"].push_back(concat(time_s / units::minute, " min"));
    for (const double percentile : source.percentiles) node["percentiles"].push_back(concat(percentile));
    for (const char* list : {"times", "percentiles"}) {
      if (case_.weather.ensemble) node[list].SetStyle(YAML::EmitterStyle::Flow);
    }
    return node;
  }

  const Case& case_;
  bool with_paths_;
};

void add_timetables(const Weather& weather, Digest& digest) {
  if (weather.wind_series)
    digest.add_bytes(std::as_bytes(std::span(weather.wind_series->timestamps_s)))
        .add_bytes(std::as_bytes(std::span(weather.wind_series->grids)));
  if (!weather.stream) return;
  digest.add_bytes(std::as_bytes(std::span(weather.stream->timestamps_s)));
  for (const StreamRow& row : weather.stream->rows) {
    digest.add(row.wind_speed_ms)
        .add(row.wind_from_deg)
        .add(row.air.temperature_c.value_or(0))
        .add(row.air.humidity_pct.value_or(0));
    for (const MoistureClass& kind : moisture_classes) digest.add(row.moisture.*kind.member);
  }
}

}  // namespace

std::string resolved_case(const Case& settings) { return CaseWriter(settings, true).text(); }

std::uint64_t settings_digest(const Case& settings) {
  Digest digest;
  digest.add(numerics_version).add_text(CaseWriter(settings, false).text());
  for (const auto& [model, moisture] : settings.weather.moisture) {
    digest.add(model);
    for (const MoistureClass& kind : moisture_classes) digest.add(moisture.*kind.member);
  }
  for (const Scenario& row : settings.weather.scenarios) {
    digest.add(row.weight).add(row.wind_speed_ms).add(row.wind_from_deg).add(row.duration_s).add(row.zone);
    for (const MoistureClass& kind : moisture_classes) digest.add(row.moisture.*kind.member);
    if (row.start_s) digest.add(*row.start_s);
  }
  add_timetables(settings.weather, digest);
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
