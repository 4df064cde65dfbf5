#include "io/case/wind_section.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "io/case/choices.hpp"

namespace burnscape {
namespace {

/// Alpha, or a Pasquill class at WindNinja's value of it.
double read_stability(const Setting& setting) {
  if (parse_number(setting.text())) return setting.number(0.1, 5);
  return setting.choice<double>({{"A", 5},
                                 {"AB", 4.25},
                                 {"B", 3.5},
                                 {"BC", 2.75},
                                 {"C", 2},
                                 {"CD", 1.5},
                                 {"D", 1},
                                 {"E", 0.5},
                                 {"F", 0.2}});
}

WindGridFiles read_grid_files(const Setting& setting) {
  if (!setting.is_section()) return {.index = setting.file()};
  const Section section = setting.section({"speed", "from", "unit"});
  const Setting unit = section.require("unit", "m/s");
  const std::optional<double> size_ms = parse_scaled_unit(unit.text(), Dimension::speed);
  if (!size_ms) unit.reject("use one of " + usual_units(Dimension::speed));
  return {{},
          section.require("speed", "speed.tif").dataset(),
          section.require("from", "direction.tif").dataset(),
          *size_ms};
}

void read_sources(const Section& section, WindSettings& wind) {
  const std::optional<Setting> grids =
      wind.model == WindModel::grids ? section.require("grids", "winds.atm") : section.find("grids");
  if (grids && wind.model == WindModel::uniform)
    grids->reject("it acts only under wind.model: grids or terrain");
  if (grids) wind.grids = read_grid_files(*grids);
  if (const auto stations = section.find("stations")) {
    if (wind.model != WindModel::terrain) stations->reject("it acts only under wind.model: terrain");
    if (grids) stations->reject("keep only one of wind.stations and wind.grids");
    wind.stations = stations->file();
  }
}

}  // namespace

bool suits_wind_model(double height_m, WindModel model) {
  return model == WindModel::terrain || std::fabs(height_m - 10) < 0.1 ||
         std::fabs(height_m - units::standard_wind_height) < 0.1;
}

double read_wind_height(const Setting& setting, WindModel model) {
  const double height_m = setting.quantity(Dimension::length, "0.1 m", "5 km");
  if (!suits_wind_model(height_m, model)) setting.reject("use 20 ft or 10 m, or wind.model: terrain");
  return height_m;
}

WindSettings read_wind_section(const Section& top, Observer& observer) {
  const Section section =
      top.section("wind", {"model", "conventions", "mesh", "patch", "vegetation", "output_height",
                           "tolerance", "stability", "max_speedup", "stations", "grids"});
  WindSettings wind;
  wind.setting = section.where();
  read_choice(section, "model", wind.model);
  read_choice(section, "conventions", wind.conventions);
  read_choice(section, "vegetation", wind.vegetation);
  if (const auto mesh = section.find("mesh"))
    wind.mesh_m = mesh->quantity(Dimension::length, "1 m", "100 km");
  if (const auto patch = section.find("patch")) {
    wind.patch_m = patch->quantity(Dimension::length, "1 km", "100000 km");
    if (wind.model == WindModel::terrain && wind.conventions == WindConventions::windninja)
      observer.warn(patch->where() +
                    " does not act under wind.conventions: windninja, which is always one solve");
  }
  if (const auto height = section.find("output_height"))
    wind.output_height_m = read_wind_height(*height, wind.model);
  if (const auto tolerance = section.find("tolerance")) wind.tolerance = tolerance->number(1e-12, 0.5);
  if (const auto stability = section.find("stability")) wind.stability = read_stability(*stability);
  read_sources(section, wind);
  if (const auto cap = section.find("max_speedup")) {
    if (wind.model != WindModel::terrain || wind.grids)
      cap->reject("it acts only under wind.model: terrain, on the weather's wind or on stations");
    wind.max_speedup = cap->number(1, 100);
  }
  if (wind.model == WindModel::terrain) return wind;
  for (const char* key : {"conventions", "vegetation", "tolerance", "stability"}) {
    if (const auto unused = section.find(key))
      observer.warn(unused->where() + " acts only under wind.model: terrain");
  }
  wind.conventions = WindConventions::standard;
  return wind;
}

}  // namespace burnscape
