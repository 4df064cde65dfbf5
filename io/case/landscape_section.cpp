#include "io/case/landscape_section.hpp"

#include "core/errors.hpp"
#include "io/case/choices.hpp"
#include "io/landscape/working_grid.hpp"
#include "io/text/fuel_file.hpp"

namespace burnscape {
namespace {

std::optional<Dimension> dimension_of(Layer layer) {
  if (layer == Layer::bulk_density) return Dimension::density;
  if (layer == Layer::elevation || layer == Layer::height || layer == Layer::base_height)
    return Dimension::length;
  return std::nullopt;
}

/// The layers that are commonly stored in more than one unit, and so must state theirs.
const char* example_unit(Layer layer) {
  switch (layer) {
    case Layer::slope:
      return "degree";
    case Layer::height:
    case Layer::base_height:
      return "0.1 m";
    case Layer::bulk_density:
      return "0.01 kg/m3";
    default:
      return nullptr;
  }
}

std::optional<LayerUnit> parse_layer_unit(Layer layer, const std::string& text) {
  if (const std::optional<Dimension> dimension = dimension_of(layer)) {
    const std::optional<double> scale = parse_scaled_unit(text, *dimension);
    return scale ? std::optional(LayerUnit{*scale}) : std::nullopt;
  }
  const std::string word = lower_case(trimmed(text));
  const bool degrees = word == "degree" || word == "degrees" || word == "deg" || word == "°";
  const bool percent = word == "percent" || word == "%" || word == "pct";
  if (layer == Layer::slope && percent) return LayerUnit{1, Encoding::slope_percent};
  if (layer == Layer::cover ? percent : degrees && layer != Layer::fuel) return LayerUnit{};
  return std::nullopt;
}

std::string units_of(Layer layer) {
  if (const std::optional<Dimension> dimension = dimension_of(layer)) {
    return concat("one of ", usual_units(*dimension), ", with a factor before it if the values are scaled");
  }
  if (layer == Layer::slope) return "degree or percent";
  return layer == Layer::cover ? "percent" : "degree";
}

/// "15 m", "30 percent", "102", "NW".
std::optional<LayerSettings> parse_constant(Layer layer, const Setting& setting) {
  const std::string text = setting.text();
  const InputFile no_file{"", setting.where()};
  if (layer == Layer::aspect && parse_direction(text))
    return LayerSettings{no_file, setting.direction_deg(), {}};
  if (const std::optional<double> bare = parse_number(text)) {
    if (*bare != 0 && example_unit(layer) != nullptr) setting.reject("add a unit: " + units_of(layer));
    return LayerSettings{no_file, *bare, {}};
  }
  const std::size_t end = std::min(text.find_first_not_of("0123456789.,+- "), text.size());
  const std::optional<double> number = parse_number(text.substr(0, end));
  const std::optional<LayerUnit> unit = parse_layer_unit(layer, text.substr(end));
  return number && unit ? std::optional(LayerSettings{no_file, *number, *unit}) : std::nullopt;
}

LayerSettings read_layer(Layer layer, const Setting& setting, LandscapeSettings& landscape) {
  const char* needed_unit = example_unit(layer);
  if (!setting.is_section()) {
    if (const std::optional<LayerSettings> constant = parse_constant(layer, setting)) return *constant;
    if (needed_unit != nullptr) {
      setting.reject(concat("state its unit, as in {file: ", setting.text(), ", unit: ", needed_unit, "}"));
    }
    return {setting.file(), 0, {}};
  }
  std::vector<std::string> keys{"file"};
  if (layer != Layer::fuel) keys.emplace_back("unit");
  if (layer == Layer::aspect) keys.emplace_back("north");
  const Section section = setting.section(keys);
  LayerSettings result{section.require("file", "layer.tif").file(), 0, {}};
  if (const auto unit =
          needed_unit != nullptr ? section.require("unit", needed_unit) : section.find("unit")) {
    const std::optional<LayerUnit> parsed = parse_layer_unit(layer, unit->text());
    if (!parsed) unit->reject("use " + units_of(layer));
    result.unit = *parsed;
  }
  read_choice(section, "north", landscape.aspect_north);
  return result;
}

}  // namespace

LandscapeSettings read_landscape_section(const Setting& landscape) {
  LandscapeSettings result;
  result.setting = landscape.where();
  if (!landscape.is_section()) {
    result.stack = landscape.file();
    return result;
  }
  std::vector<std::string> keys{"file", "fuel_map", "custom_fuels", "barriers", "resolution", "crs"};
  keys.insert(keys.begin() + 1, layer_names.begin(), layer_names.end());
  const Section section = landscape.section(keys);
  if (const auto file = section.find("file")) result.stack = file->file();
  for (std::size_t index = 0; index < layer_count; ++index) {
    if (const auto layer = section.find(layer_names[index])) {
      result.layers[index] = read_layer(static_cast<Layer>(index), *layer, result);
    }
  }
  if (const auto fuels = section.find("custom_fuels"))
    result.custom_fuels = read_fuel_file(result.custom_fuels_file.emplace(fuels->file()));
  if (const auto barriers = section.find("barriers")) result.barriers = barriers->file();
  if (const auto resolution = section.find("resolution"))
    result.resolution_m = resolution->quantity(Dimension::length, "0.1 m", "100 km");
  if (const auto crs = section.find("crs")) {
    result.crs = crs->text();
    if (parse_projected_crs(result.crs).IsEmpty()) crs->reject("name a projected CRS, as in EPSG:32632");
  }
  if (const auto map = section.find("fuel_map")) {
    const std::string name = Setting::as_key(map->text());
    if (name == "corine" || name == "corine_index") {
      result.fuel_map = {name == "corine" ? FuelMapKind::corine : FuelMapKind::corine_index,
                         {"", map->where()}};
    } else {
      result.fuel_map = {FuelMapKind::file, map->file()};
    }
  }
  return result;
}

std::string unit_text(Layer layer, LayerUnit unit) {
  if (const std::optional<Dimension> dimension = dimension_of(layer)) {
    return concat(unit.scale == 1 ? "" : concat(unit.scale, " "),
                  dimension == Dimension::length ? "m" : "kg/m3");
  }
  if (layer != Layer::slope) return "";
  return unit.encoding == Encoding::slope_percent ? "percent" : "degree";
}

}  // namespace burnscape
