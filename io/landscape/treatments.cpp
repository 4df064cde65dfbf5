#include "io/landscape/treatments.hpp"

#include "io/landscape/fuel_map.hpp"

namespace burnscape {
namespace {

/// Returns whether the treatment changed the cell.
bool treat(const Treatment& rules, LandCell& land) {
  const LandCell before = land;
  if (const auto change = rules.fuel_changes.find(land.fuel); change != rules.fuel_changes.end())
    land.fuel = change->second;
  if (rules.fuel && !is_non_burnable(land.fuel)) land.fuel = *rules.fuel;
  Canopy& canopy = land.canopy;
  // A rule such as `at_least` describes trees, and must not plant them on open ground.
  if (canopy.cover > 0 || rules.canopy[0].set)
    canopy.cover = std::min(1.0F, rules.canopy[0].applied_to(canopy.cover));
  if (canopy.cover > 0 || before.canopy.cover > 0) {
    canopy.height_m = rules.canopy[1].applied_to(canopy.height_m);
    canopy.base_height_m = rules.canopy[2].applied_to(canopy.base_height_m);
    canopy.bulk_density_kg_m3 = rules.canopy[3].applied_to(canopy.bulk_density_kg_m3);
  }
  return land != before;
}

Treatment with_cell_fuels(Treatment treatment, const LandscapeSettings& settings) {
  const auto number_of = [&](int code) {
    if (settings.is_fbp) {
      if (const std::optional<int> fuel = fbp_fuel_of_code(code)) return *fuel;
      throw FileError(
          treatment.file,
          " is treated with fuel {}, which is no FBP type; use a name, as in D-1, or its standard code",
          code);
    }
    const std::vector<int>& codes = settings.formula_codes;
    if (const auto found = std::ranges::find(codes, code); found != codes.end())
      return first_formula_fuel + static_cast<int>(found - codes.begin());
    if (!is_fuel_model(code, settings.custom_fuels))
      throw FileError(treatment.file,
                      " is treated with fuel {}, which is no fuel model; use a standard one, or define it in "
                      "landscape.custom_fuels",
                      code);
    return code;
  };
  if (treatment.fuel) treatment.fuel = number_of(*treatment.fuel);
  for (const auto& [from, to] : std::exchange(treatment.fuel_changes, {}))
    treatment.fuel_changes[number_of(from)] = number_of(to);
  return treatment;
}

}  // namespace

Treatments::Treatments(const LandscapeSettings& settings, const LandscapeLayers& layers, Observer& observer) {
  for (const Treatment& treatment : settings.treatments) {
    for (auto layer = static_cast<std::size_t>(Layer::cover); const CanopyRule& rule : treatment.canopy) {
      for (const std::size_t needed : {layer++, static_cast<std::size_t>(Layer::cover)}) {
        if (rule.acts() && layers(static_cast<Layer>(needed)) == nullptr)
          throw FileError(treatment.file,
                          " is to change the canopy, and the landscape has no {}; add that layer",
                          layer_names.at(needed));
      }
    }
    auto mask = std::make_unique<ShapeMask>(treatment.file, layers.grid(), Coverage::centres, treatment.where,
                                            observer);
    if (!mask->meets_grid())
      throw FileError(treatment.file, " lies off the map{}; check its coordinates and its CRS",
                      treatment.where.empty() ? "" : " where " + treatment.where);
    units_.push_back({with_cell_fuels(treatment, settings), std::move(mask)});
  }
}

bool Treatments::are_near(Box box) const {
  return std::ranges::any_of(units_, [&](const Unit& unit) { return !unit.mask->read(box).box().empty(); });
}

void Treatments::apply(Raster<LandCell>& land, Box box, std::span<std::int64_t> changed) const {
  for (std::size_t index = 0; index < units_.size(); ++index) {
    const Raster<std::uint8_t> covered = units_[index].mask->read(box);
    for_each_cell(covered.box(), [&](Cell cell) {
      if (covered[cell] == 0 || land[cell].ground != Ground::mapped) return;
      if (treat(units_[index].rules, land[cell]) && !changed.empty()) ++changed[index];
    });
  }
}

}  // namespace burnscape
