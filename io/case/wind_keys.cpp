#include <cmath>

#include "io/case/case_keys.hpp"

namespace burnscape {
namespace {

/// Reads alpha, or a Pasquill stability class, which takes WindNinja's value of alpha.
double read_stability(const Setting& setting) {
  if (parse_number(setting.text())) return setting.number(0.1, 5);
  const Choices<double> classes{{"A", 5},    {"AB", 4.25}, {"B", 3.5}, {"BC", 2.75}, {"C", 2},
                                {"CD", 1.5}, {"D", 1},     {"E", 0.5}, {"F", 0.2}};
  return setting.choice(classes);
}

double read_speed_unit_ms(const Setting& unit) {
  const std::optional<double> size_ms = parse_scaled_unit(unit.text(), Dimension::speed);
  if (!size_ms) unit.reject("use one of " + usual_units(Dimension::speed));
  return *size_ms;
}

void wind_grid_keys(KeyList& key, WindGridFiles& files) {
  key("speed", as::dataset(files.speed), "A raster of wind speed.").required_if(true, "speed.tif");
  key("from", as::dataset(files.from), "A raster of wind direction.").required_if(true, "direction.tif");
  const Binding unit = as::custom(files.speed_unit_ms, read_speed_unit_ms, as::Unit{1, " m/s"}, {"unit"});
  key("unit", unit, "The unit of the speeds.").required_if(true, "m/s");
}

Binding bind_wind_grids(std::optional<WindGridFiles>& grids) {
  Binding index{.type = Binding::Type::file, .range = {"file"}};
  index.read = [&grids](const Setting& setting) { grids = {.index = setting.file()}; };
  if (grids && grids->index) index.value = *grids->index;
  return as::section([&grids](KeyList& key) { wind_grid_keys(key, as::filled(grids)); }, index);
}

}  // namespace

bool suits_wind_model(double height_m, WindModel model) {
  return model == WindModel::terrain || std::fabs(height_m - 10) < 0.1 ||
         std::fabs(height_m - units::standard_wind_height) < 0.1;
}

Binding bind_wind_height(double& height_m, WindModel model) {
  Binding binding = as::quantity(height_m, as::metres, "0.1 m", "5 km");
  binding.read = [&height_m, model, read = binding.read](const Setting& setting) {
    read(setting);
    if (!suits_wind_model(height_m, model)) setting.reject("use 20 ft or 10 m, or wind.model: terrain");
  };
  return binding;
}

void wind_keys(KeyList& key, KeyContext context) {
  using enum Key::Response;
  using enum WindModel;
  using enum WindConventions;
  using enum Vegetation;
  WindSettings& wind = context.settings.wind;
  const bool solves = wind.model == terrain;
  const bool is_one_solve = solves && wind.conventions == windninja;
  const bool has_mesh = wind.model != uniform || context.purpose == Purpose::wind;
  const char* if_meshed = "under wind.model: terrain or grids, or in `burnscape wind`";
  const auto solver_key = [&](const char* name, const Binding& binding, const char* description) {
    key(name, binding, description).acts_if(solves, "under wind.model: terrain").printed_if(solves);
  };
  key("model", as::choice(wind.model, {{"terrain", terrain}, {"uniform", uniform}, {"grids", grids}}),
      "Solves for a wind that conserves mass, uses the weather's wind everywhere, or uses your grids.");
  key("mesh", as::quantity(wind.mesh_m, as::metres, "1 m", "100 km"), "The spacing of the mesh's columns.")
      .by_default("120 m, or the cell size if larger")
      .acts_if(has_mesh, if_meshed);
  // The resolved case states the default patch under every model, and reading it back should not warn.
  key("patch", as::quantity(wind.patch_m, as::kilometres, "1 km", "100000 km"),
      "A wider landscape is [solved in patches](clusters.md#wind-in-patches).")
      .acts_if(has_mesh || wind.patch_m == WindSettings().patch_m, if_meshed)
      .object_if(is_one_solve, warn,
                 "does not act under wind.conventions: windninja, which is always one solve")
      .printed_if(!is_one_solve);
  key("output_height", bind_wind_height(wind.output_height_m, wind.model),
      "The height above the vegetation of the wind that `burnscape wind` writes.")
      .by_default("20 ft");
  key("grids", bind_wind_grids(wind.grids), "Your own [wind grids](input-files.md#wind-grids).")
      .required_if(wind.model == grids, "winds.atm")
      .allowed_if(wind.model != uniform, "under wind.model: grids or terrain")
      .printed_if(wind.grids.has_value());
  solver_key("conventions", as::choice(wind.conventions, {{"default", standard}, {"windninja", windninja}}),
             "`windninja` reproduces [WindNinja's discretisation](models.md#wind), in one solve.");
  solver_key("stability", as::custom(wind.stability, read_stability, as::digits, {"0.1 to 5, or `A` to `F`"}),
             "Alpha, or a Pasquill class. Stable air (0.1) goes round hills, and unstable air over them.");
  key("max_speedup", as::number(wind.max_speedup, 1, 100),
      "No cell's wind exceeds this multiple of the weather's wind, or of the fastest station's.")
      .allowed_if(solves && !wind.grids, "under wind.model: terrain, on the weather's wind or on stations");
  key("stations", as::file(wind.stations), "[Stations](input-files.md#stations) for the solve to match.")
      .allowed_if(solves, "under wind.model: terrain")
      .object_if(wind.grids.has_value(), refuse, "keep only one of wind.stations and wind.grids");
  const auto switch_key = [&](const char* name, bool& member, const char* description) {
    key(name, as::flag(member), description)
        .allowed_if(!member || (solves && !wind.grids && !wind.stations),
                    "under wind.model: terrain, on the weather's own wind")
        .printed_if(member);
  };
  switch_key("diurnal", wind.diurnal,
             "Adds [slope winds](models.md#slope-winds), which need `weather.start` and a temperature.");
  switch_key("lee", wind.lee, "Slows the wind [behind steep ground](models.md#the-lee), and on its crest.");
  switch_key("superpose", wind.superpose,
             "Makes even a case's only wind from [the two solves that serve all winds](models.md#wind), so "
             "that one `--wind-cache` entry serves any weather.");
  solver_key("vegetation",
             as::choice(wind.vegetation, {{"grass", grass}, {"brush", brush}, {"trees", trees}}),
             "Sets the roughness. By default it follows from fuel and canopy, or without fuel is `grass`.");
  solver_key("tolerance", as::number(wind.tolerance, 1e-12, 0.5), "The relative residual at which to stop.");
  key.after_reading = [&wind](const Setting& section) {
    wind.setting = section.where();
    if (wind.model != terrain) wind.conventions = standard;
  };
}

}  // namespace burnscape
