#pragma once

#include "solvers/spread/spread_problem.hpp"

namespace burnscape {

/// For a formula that gives no intensity.
inline constexpr double unknown_intensity = -1;

/// The head fire of any cell of a box, on the host, from whichever of a model's sources apply there.
class HeadFires {
 public:
  /// The model must outlive this.
  HeadFires(const SpreadProblem& problem, Box box);

  [[nodiscard]] const FireEnvironment& environment() const { return environment_; }

  [[nodiscard]] HeadFire at(Cell cell, const LandCell& land, const SiteFactors& site_factors) {
    return problem_.local && environment_.is_burnable(land)
               ? local_fire(cell, land, site_factors)
               : head_fire(environment_, cell, land, site_factors);
  }
  [[nodiscard]] HeadFire at(Cell cell, const LandCell& land) {
    return at(cell, land, site_factors_of(environment_, land));
  }

 private:
  [[nodiscard]] HeadFire local_fire(Cell cell, const LandCell& land, const SiteFactors& site_factors);
  [[nodiscard]] HeadFire formula_fire(Cell cell, const LandCell& land) const;
  [[nodiscard]] Moisture moisture_at(Cell cell, int code) const;

  const SpreadProblem& problem_;
  SurfaceWind wind_;
  FireEnvironment environment_;
  std::array<Raster<double>, moisture_members.size()> moistures_;
  bool moisture_varies_ = false;
  std::vector<Raster<double>> layers_;
  std::map<int, std::pair<Moisture, Fuel>>
      last_fuels_;  ///< By model: neighbours often share their moistures.
};

}  // namespace burnscape
