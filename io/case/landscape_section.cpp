#include "io/case/landscape_section.hpp"

#include "base/errors.hpp"
#include "io/case/choices.hpp"
#include "io/landscape/layer_units.hpp"
#include "io/landscape/working_grid.hpp"
#include "io/tables/fuel_file.hpp"

namespace burnscape {
namespace {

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
  return number && unit ? std::optional(LayerSettings{no_file, *number, unit}) : std::nullopt;
}

LayerSettings read_layer(Layer layer, const Setting& setting, LandscapeSettings& landscape) {
  if (!setting.is_section()) return parse_constant(layer, setting).value_or(LayerSettings{setting.file()});
  std::vector<std::string> keys{"file", "layer"};
  if (layer != Layer::fuel) keys.emplace_back("unit");
  if (layer == Layer::aspect) keys.emplace_back("north");
  const Section section = setting.section(keys);
  LayerSettings result{section.dataset()};
  if (const auto unit = section.find("unit")) {
    const std::optional<LayerUnit> parsed = parse_layer_unit(layer, unit->text());
    if (!parsed) unit->reject("use " + units_of(layer));
    result.unit = parsed;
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
  if (const auto file = section.find("file")) result.stack = file->dataset();
  for (std::size_t index = 0; index < layer_count; ++index) {
    if (const auto layer = section.find(layer_names[index])) {
      result.layers[index] = read_layer(static_cast<Layer>(index), *layer, result);
    }
  }
  if (const auto fuels = section.find("custom_fuels"))
    result.custom_fuels = read_fuel_file(result.custom_fuels_file.emplace(fuels->file()));
  if (const auto barriers = section.find("barriers")) result.barriers = barriers->dataset();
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

}  // namespace burnscape
