#include <fmt/ranges.h>

#include "api/burnscape.hpp"
#include "api/canadian_tables.hpp"
#include "io/tables/table.hpp"
#include "io/weather/moisture_file.hpp"
#include "solvers/behavior/rothermel_fuels.hpp"

namespace burnscape {
namespace {

/// A Row builds one line of the output table: the inputs as they are read, and then the results.
class Row {
 public:
  explicit Row(const Table& table) : table_(table) {}

  double input(const std::string& name, double lowest, double highest) {
    const double value = table_.number(table_.column(name), lowest, highest);
    output(name, value);
    return value;
  }

  void output(const std::string& name, double value) {
    names_.push_back(name);
    values_.push_back(fmt::format("{:.8g}", value));
  }

  /// Reads the fuel model and its moistures.
  FuelOf<double> input_fuel(FireConventions conventions) {
    const std::size_t column = table_.column("fuel_model");
    const int number = table_.whole_number(column);
    const FuelModel* model = find_fuel_model(number, conventions);
    if (model == nullptr && !is_non_burnable(number))
      table_.reject(column, "use a standard model: 1 to 13, 90 to 99, or 101 to 204");
    output("fuel_model", number);
    constexpr std::array names{"m1h_pct", "m10h_pct", "m100h_pct", "mherb_pct", "mwoody_pct"};
    Moisture moisture;
    for (std::size_t index = 0; index < names.size(); ++index) {
      const MoistureClass& kind = moisture_classes[index];
      moisture.*kind.member = input(names[index], kind.lowest_pct, kind.highest_pct) * units::percent;
    }
    return {make_fuel_bed<double>(model != nullptr ? *model : FuelModel{}, moisture, conventions),
            make_crown_bed<double>(moisture, conventions), true};
  }

  Polar<double> input_wind(const std::string& speed_column) {
    const double speed_ms = input(speed_column, 0, 400) * units::km_per_hour;
    return Polar<double>::of(-speed_ms * math::toward(input("wind_from_deg", 0, 360)));
  }

  Polar<double> input_gradient() {
    const double rise = math::tan_deg(input("slope_deg", 0, 89));
    return Polar<double>::of(-rise * math::toward(input("aspect_deg", 0, 360)));
  }

  [[nodiscard]] std::string header() const { return fmt::format("{}\n", fmt::join(names_, ",")); }
  [[nodiscard]] std::string line() const { return fmt::format("{}\n", fmt::join(values_, ",")); }

 private:
  const Table& table_;
  std::vector<std::string> names_;
  std::vector<std::string> values_;
};

void fill_surface_row(Row& row, FireConventions conventions) {
  const FuelOf<double> fuel = row.input_fuel(conventions);
  const Polar<double> midflame = row.input_wind("midflame_wind_kmh");
  const SurfaceFire fire =
      surface_fire(fuel.surface, midflame, slope_effect(fuel.surface, row.input_gradient()), conventions);
  const double reaction_w_m2 =
      fuel.surface.reaction_btu_ft2_min * units::btu / (units::foot * units::foot * units::minute);
  row.output("ros_m_min", fire.rate_ms * units::minute);
  row.output("direction_deg", math::bearing_deg(fire.heading));
  row.output("length_to_breadth", length_to_breadth(fire.shaping_wind_ms));
  row.output("effective_wind_kmh", equivalent_wind_ms(fuel.surface, fire.factor) / units::km_per_hour);
  row.output("fireline_intensity_kw_m", fire.intensity_w_m / 1000);
  row.output("flame_length_m", surface_flame_m(fire.intensity_w_m));
  row.output("reaction_intensity_kw_m2", fire.rate_ms > 0 ? reaction_w_m2 / 1000 : 0);
  row.output("heat_per_area_kj_m2", fire.rate_ms > 0 ? fuel.surface.heat_j_m2 / 1000 : 0);
  row.output("wind_limited", fire.wind_limited ? 1 : 0);
}

void add_crown_results(Row& row, const std::string& prefix, const FuelOf<double>& fuel, Site<double> site,
                       const FireOptions& options) {
  site.slope = slope_effect(fuel.surface, site.gradient);
  const SurfaceFire surface =
      surface_fire(fuel.surface, site.wind_20ft.times(site.wind_adjustment), site.slope, options.conventions);
  const CrownFire crown = crown_fire(fuel, site, surface, options);
  const double critical_w_m = critical_intensity_w_m(site.canopy, options);
  const bool crowns = surface.intensity_w_m >= critical_w_m;
  const double intensity_w_m = crowns ? crown.intensity_w_m : surface.intensity_w_m;
  if (prefix.empty()) {
    row.output("critical_intensity_kw_m", critical_w_m / 1000);
    row.output("critical_ros_m_min", crown.critical_rate_ms * units::minute);
    row.output("active_ros_m_min", crown.active_rate_ms * units::minute);
  }
  row.output(prefix + "waf", site.wind_adjustment);
  row.output(prefix + "surface_ros_m_min", surface.rate_ms * units::minute);
  row.output(prefix + "surface_intensity_kw_m", surface.intensity_w_m / 1000);
  row.output(
      prefix + "fire_type",
      static_cast<int>(crowns ? (crown.active ? FireType::active : FireType::passive) : FireType::surface));
  row.output(prefix + "conditional", !crowns && crown.active_rate_ms >= crown.critical_rate_ms ? 1 : 0);
  row.output(prefix + "crown_fraction_burned", crowns ? crown.fraction_burned : 0);
  row.output(prefix + "ros_m_min", (crowns ? crown.rate_ms : surface.rate_ms) * units::minute);
  row.output(prefix + "fireline_intensity_kw_m", intensity_w_m / 1000);
  row.output(prefix + "flame_length_m",
             crowns ? crown_flame_m(intensity_w_m) : surface_flame_m(intensity_w_m));
}

void fill_crown_row(Row& row, FireConventions conventions) {
  const FuelOf<double> fuel = row.input_fuel(conventions);
  Site<double> site{
      row.input_wind("wind_20ft_kmh"),
      row.input_gradient(),
      {row.input("canopy_cover_pct", 0, 100) / 100, row.input("canopy_height_m", 0, 120),
       row.input("canopy_base_height_m", 0, 120), row.input("canopy_bulk_density_kg_m3", 0.001, 2)}};
  const FireOptions options{
      conventions,
      conventions == FireConventions::behave ? CrownMethod::scott_reinhardt : CrownMethod::finney,
      row.input("foliar_moisture_pct", 30, 300) * units::percent};
  site.wind_adjustment = wind_adjustment(fuel.surface.depth_ft, site.canopy, conventions);
  add_crown_results(row, "", fuel, site, options);

  // Behave's other wind adjustment takes no crown ratio, which comes to the same as a ratio of pi / 4.
  CanopyOf<double> cones = site.canopy;
  cones.base_height_m = cones.height_m * (1 - math::pi / 4);
  site.wind_adjustment = wind_adjustment(fuel.surface.depth_ft, cones, conventions);
  add_crown_results(row, "nocr_", fuel, site, options);
}

}  // namespace

std::string behavior_table(const std::string& path, FireConventions conventions, TableSystem system) {
  const InputFile file{path, ""};
  if (system != TableSystem::rothermel && conventions != FireConventions::flammap)
    throw InputError("--conventions acts only on Rothermel's system");
  if (system != TableSystem::rothermel) return system == TableSystem::fbp ? fbp_table(file) : fwi_table(file);
  Table table(
      file, [](const Header& header) { return header.find({"fuel_model"}) && header.names().size() > 1; },
      "fuel_model and the other inputs");
  const bool under_canopy = table.header().find({"wind_20ft_kmh"}).has_value();
  std::string text;
  while (table.next_row()) {
    Row row(table);
    (under_canopy ? fill_crown_row : fill_surface_row)(row, conventions);
    text += text.empty() ? row.header() + row.line() : row.line();
  }
  if (text.empty()) throw FileError(file, " has no rows under its header; add one for each case");
  return text;
}

}  // namespace burnscape
