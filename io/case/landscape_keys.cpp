#include "io/case/case_keys.hpp"
#include "io/landscape/layer_units.hpp"
#include "io/landscape/working_grid.hpp"
#include "io/tables/fuel_file.hpp"

namespace burnscape {
namespace {

/// The descriptions of the layers' keys, in the order of `Layer`.
constexpr std::array<const char*, layer_count> layer_descriptions{
    "Elevation, in metres unless it states a unit. Required, here or in `file`.",
    "Slope, in `degree` or `percent`. If absent, it is derived from elevation by Horn's method.",
    "The direction that a slope faces, downhill. If absent, it is derived from elevation.",
    "Fuel model numbers. Required, here or in `file`, except by `burnscape wind`.",
    "Canopy cover, in `percent` or as a `fraction`.",
    "Canopy height. It needs a unit, from its band or from the case, such as `ft` or `0.1 m`.",
    "Canopy base height. It needs a unit.",
    "Canopy bulk density. It needs a unit, such as `0.01 kg/m3`."};

/// Reads a layer's shorthand: a constant such as "15 m", "30 percent", "102" or "NW", and otherwise a path.
LayerSettings read_constant_or_file(Layer layer, const Setting& setting) {
  const std::string text = setting.text();
  const InputFile no_file{"", setting.where()};
  if (layer == Layer::aspect && parse_direction(text)) return {no_file, setting.direction_deg()};
  if (const std::optional<double> bare = parse_number(text)) {
    if (*bare != 0 && example_unit(layer) != nullptr) setting.reject("add a unit: " + units_of(layer));
    return {no_file, *bare};
  }
  const std::size_t end = std::min(text.find_first_not_of("0123456789.,+- "), text.size());
  const std::optional<double> number = parse_number(text.substr(0, end));
  const std::optional<LayerUnit> unit = parse_layer_unit(layer, text.substr(end));
  return number && unit ? LayerSettings{no_file, *number, unit} : LayerSettings{setting.file()};
}

void layer_keys(KeyList& key, Layer layer, Case& settings) {
  LayerSettings& source = as::filled(settings.landscape.layers(layer));
  key("file", as::path_of(source.file), "A raster.").required_if(true, "layer.tif");
  key("layer", as::layer_of(source.file), "The band or variable to read.");
  Binding unit{.value = as::unless_empty(unit_text(layer, source.unit.value_or(LayerUnit{})))};
  unit.read = [&source, layer](const Setting& setting) {
    source.unit = parse_layer_unit(layer, setting.text());
    if (!source.unit) setting.reject("use " + units_of(layer));
  };
  if (layer != Layer::fuel) key("unit", unit, "The unit of the values, with any factor, as in `0.1 m`.");
  // The case's own north is printed for an aspect that states none.
  Binding north = as::choice(settings.landscape.aspect_north, north_choices);
  if (!settings.landscape.aspect_north) north.value = as::choice(settings.north, north_choices).value;
  if (layer == Layer::aspect) key("north", north, "The north from which aspect is measured.");
}

Binding bind_layer(Layer layer, Case& settings) {
  const auto read = [layer, &settings](const Setting& setting) {
    const std::optional<int> type =
        layer == Layer::fuel && settings.landscape.is_fbp ? fbp_fuel_named(setting.text()) : std::nullopt;
    if (const std::optional<int> code = code_of_fbp_fuel(type.value_or(-1)))
      return LayerSettings{{"", setting.where()}, static_cast<double>(*code)};
    return read_constant_or_file(layer, setting);
  };
  const auto print_constant = [layer](const LayerSettings& source) -> Binding::Value {
    if (!source.file.path.empty()) return {};
    const LayerUnit stated = source.unit.value_or(LayerUnit{});
    const std::string unit = unit_text(layer, {1, stated.encoding});
    return as::digits(source.constant * stated.scale) + (unit.empty() ? "" : " ") + unit;
  };
  return as::section([layer, &settings](KeyList& key) { layer_keys(key, layer, settings); },
                     as::custom(settings.landscape.layers(layer), read, print_constant, {"layer"}));
}

FuelMapSettings read_map_name(const Setting& setting) {
  const std::string name = Setting::as_key(setting.text());
  if (name == "corine") return {FuelMapKind::corine, {"", setting.where()}};
  if (name == "corine_index") return {FuelMapKind::corine_index, {"", setting.where()}};
  return {FuelMapKind::file, setting.file()};
}

Binding::Value print_map_name(const FuelMapSettings& map) {
  if (map.kind == FuelMapKind::none) return {};
  if (map.kind == FuelMapKind::file) return map.file;
  return map.kind == FuelMapKind::corine ? "corine" : "corine-index";
}

std::string read_crs(const Setting& setting) {
  if (parse_projected_crs(setting.text()).IsEmpty()) setting.reject("name a projected CRS, as in EPSG:32632");
  return setting.text();
}

}  // namespace

void landscape_keys(KeyList& key, KeyContext context) {
  LandscapeSettings& landscape = context.settings.landscape;
  key("fuel_system", as::choice(landscape.is_fbp, {{"rothermel", false}, {"fbp", true}}),
      "Rothermel's fuel models, or [the Canadian fuel types](canada.md).")
      .by_default("`rothermel`")
      .printed_if(landscape.is_fbp);
  key("file", as::dataset(landscape.stack), "A stack of layers. A layer named below replaces its band.");
  for (std::size_t index = 0; index < layer_count; ++index) {
    key(layer_names[index], bind_layer(static_cast<Layer>(index), context.settings),
        layer_descriptions[index])
        .printed_if(landscape.layers[index].has_value())
        .printed_on_one_line();
  }
  key("fuel_map", as::custom(landscape.fuel_map, read_map_name, print_map_name, {"name or file"}),
      "Turns the fuel layer's codes into models: `corine`, `corine-index`, a CSV of `code,fuel_model` or an "
      "FBP lookup table.");
  key("custom_fuels", as::file(landscape.custom_fuels_file), "An `.fmd` file of fuel models.");
  key("barriers", as::dataset(landscape.barriers), "A vector file, whose features become bare ground.");
  key("treatments", bind_treatments(landscape),
      "[Changes of fuel and canopy](losses.md#treatments), applied in order.");
  key("resolution", as::quantity(landscape.resolution_m, as::metres, "0.1 m", "100 km"),
      "The cell size, if it is not to be that of the grid.");
  key("crs", as::custom(landscape.crs, read_crs, as::unless_empty, {"as in `EPSG:32632`"}),
      "The projection to work in, if it is not to be that of the grid.");
  refuse_under_fbp(
      key, context.settings,
      {"canopy_cover", "canopy_height", "canopy_base_height", "canopy_bulk_density", "custom_fuels"});
  key.after_reading = [&landscape, &settings = context.settings](const Setting& section) {
    settings.weather.wind_height_m = settings.fire_wind_height_m();
    if (landscape.is_fbp && landscape.fuel_map.kind != FuelMapKind::none &&
        landscape.fuel_map.kind != FuelMapKind::file)
      section["fuel_map"].reject(
          "it gives Rothermel's fuel models; under fuel_system: fbp, name a lookup table");
    landscape.setting = section.where();
    if (landscape.custom_fuels_file) landscape.custom_fuels = read_fuel_file(*landscape.custom_fuels_file);
  };
}

}  // namespace burnscape
