#pragma once

#include "kernels/behavior/rothermel.hpp"
#include "model/case.hpp"
#include "model/sources.hpp"

namespace burnscape {

/// Returns the model from which the crown rate follows, as in `Fuel::crown`.
inline const FuelModel& crown_fuel_model(FireConventions conventions) {
  return *find_fuel_model(10, conventions);
}

template <class Real = float>
FuelBedOf<Real> make_crown_bed(const Moisture& moisture, FireConventions conventions) {
  return make_fuel_bed<Real>(crown_fuel_model(conventions), moisture, conventions);
}

/// A DryingFuel is a Fuel whose dead moistures are left open.
struct DryingFuel {
  FuelTermsOf<float> surface;
  FuelTermsOf<float> crown;
  bool burnable = false;
};

/// CaseFuels are all that a case says about its fuels, in any weather.
struct CaseFuels {
  const LandscapeSource& landscape;
  FireSettings settings;
  MoistureTable moistures;
  MoistureSource moisture_source;  ///< Empty when no moisture comes from a raster.
  DeadMoistureSource conditioned;  ///< Empty without conditioning.

  /// Returns a fuel model's beds, with the case's rate factor. A number that no model has cannot burn.
  [[nodiscard]] Fuel fuel(int number, const Moisture& moisture, const FuelBed& crown) const;
  /// These return the tables for `Rothermel` and for `ConditionedRothermel`, under a weather's moistures.
  [[nodiscard]] std::vector<Fuel> table_in(const Conditions& conditions) const;
  [[nodiscard]] std::vector<DryingFuel> drying_table_in(const Conditions& conditions) const;

  [[nodiscard]] double rate_factor(int number) const;
};

/// RothermelByCell is Rothermel's model with moistures that vary from cell to cell. It runs on the host only.
class RothermelByCell {
 public:
  RothermelByCell(Rothermel by_table, const CaseFuels& fuels, Box cells, const Conditions& conditions);

  [[nodiscard]] HeadFire head_fire(const CellSite& site);
  /// Returns the moistures of a cell whose fuel has a code. A class that the case does not give is NaN.
  [[nodiscard]] Moisture moisture_at(const CellSite& site, int code) const;

 private:
  Rothermel by_table_;
  const CaseFuels& fuels_;
  Conditions conditions_;
  MoistureMaps maps_;
  DeadMoistures conditioned_;
  bool varies_ = conditioned_ ||
                 std::ranges::any_of(maps_, [](const Raster<double>& map) { return !map.box().empty(); });
  /// The beds last built for each fuel model. Neighbouring cells often share their moistures.
  std::map<int, std::pair<Moisture, Fuel>> last_fuels_;
};

}  // namespace burnscape
