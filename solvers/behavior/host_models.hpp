#pragma once

#include "solvers/behavior/rothermel_fuels.hpp"

/// The behaviour models that read rasters, and so run on the host only. In place of `head_fire`, each has
/// `over`, which reads what a box of cells needs and returns an object that has `head_fire`.
namespace burnscape {

/// MappedRothermel is Rothermel's model under a MoistureSource.
struct MappedRothermel {
  Rothermel by_table;
  const CaseFuels* fuels;

  [[nodiscard]] RothermelByCell over(Box cells, const Conditions& conditions) const {
    return {by_table, *fuels, intersection(cells, fuels->landscape.grid().box()), conditions};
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
