#pragma once

#include "solvers/behavior/rothermel_fuels.hpp"

/// The behaviour models that read rasters or sticks, and so run on the host only. Each has `over`, which
/// reads what a box of cells needs and returns an object that has `head_fire` or `head_fires`.
namespace burnscape {

/// MappedRothermel is Rothermel's model under a MoistureSource.
struct MappedRothermel {
  Rothermel by_table;
  const CaseFuels* fuels;

  [[nodiscard]] RothermelByCell over(Box cells, const Conditions& conditions) const {
    return {by_table, *fuels, intersection(cells, fuels->landscape.grid().box()), conditions};
  }
};

/// ConditionedRothermel is Rothermel's model under a DeadMoistureSource, with a table's live moistures.
struct ConditionedRothermel {
  std::span<const DryingFuel> table;
  FireOptions options;
  const DeadMoistureSource* source;

  struct InWeather {
    const ConditionedRothermel& model;
    DeadMoistures dead_moistures;

    [[nodiscard]] FireRun head_fires(const LandRun& land, Vector2<Floats> wind_20ft_ms) const {
      const MoistureRun dead = dead_moistures(land);
      const DryingFuel* of[run_cells];
      for (int cell = 0; cell < run_cells; ++cell)
        of[cell] = &model.table[land.fuel[cell] & land.is_mapped()[cell]];
      const auto bed_of = [&](FuelTermsOf<float> DryingFuel::* part) {
        return FuelTermsOf<Floats>{
            gather<FuelBedOf>([&](int cell) -> auto& { return (of[cell]->*part).bed; }),
            gather<DampingTermsOf>([&](int cell) -> auto& { return (of[cell]->*part).damping; }),
            gather<HeatTermsOf>([&](int cell) -> auto& { return (of[cell]->*part).heat; })}
            .at(dead);
      };
      const FuelOf<Floats> fuels{
          bed_of(&DryingFuel::surface),
          any(can_crown(land.canopy, model.options)) ? bed_of(&DryingFuel::crown) : FuelBedOf<Floats>{},
          each_cell([&](int cell) { return of[cell]->burnable ? -1 : 0; })};
      return Rothermel{{}, model.options}.head_fire_in(fuels, land.gradient, land.canopy, wind_20ft_ms);
    }
  };

  [[nodiscard]] InWeather over(Box /*cells*/, const Conditions& conditions) const {
    return {*this, (*source)(conditions)};
  }
};

/// Formula is the model that the user writes under `fire.formulas`. Its head moves downwind, or uphill in
/// calm air. Fuel codes without a formula burn by Rothermel's model.
struct Formula {
  MappedRothermel others;
  const LocalSources* local;

  struct OverBox {
    const Formula& model;
    RothermelByCell others;
    AirState air;
    std::vector<Raster<double>> layers;
    std::vector<double> values;  ///< The layers' values in the current cell.

    [[nodiscard]] HeadFire head_fire(const CellSite& site);
  };

  [[nodiscard]] OverBox over(Box cells, const Conditions& conditions) const;
};

}  // namespace burnscape
