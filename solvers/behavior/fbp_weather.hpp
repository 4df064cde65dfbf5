#pragma once

#include "kernels/behavior/fbp.hpp"
#include "model/case.hpp"
#include "model/sources.hpp"

/// These prepare the Canadian system for one weather.
namespace burnscape {

FbpAir fbp_air(double ffmc);
/// Returns the terms of a fuel type. A BUI of 0 or less has no effect on the rate. Real is float or double.
template <class Real>
FbpFuelOf<Real> fbp_fuel_in(FbpType type, double ffmc, double bui, const FbpStand& stand);
/// `place` holds the longitude, negative in the west, and the latitude.
FbpFoliage fbp_foliage(Vec2 place, double day_of_year);

/// Returns the constant a, per minute, with which a fire from a point speeds up as 1 - exp(-a t).
double fbp_acceleration(FbpType type, double crown_fraction);
/// Returns how far such a fire has fallen behind a steady one after a time.
double fbp_point_lag_s(const LandCell& land, const HeadFire& fire, double seconds);

/// An FbpWeather holds a case's Fbp model for one weather, with the table to which that points.
struct FbpWeather {
  FbpWeather(const Case& settings, const Conditions& now);
  FbpWeather(const FbpWeather&) = delete;
  FbpWeather& operator=(const FbpWeather&) = delete;

  FireCodes codes;
  FbpStand stand;
  std::vector<FbpFuel> table;
  Fbp model;
};

/// MappedFbp is the Canadian system where `fire.fbp` names rasters. It runs on the host only.
struct MappedFbp {
  const FbpWeather* weather;
  const Case* settings;
  const LocalSources* local;
  Box grid;

  struct OverBox {
    const FbpWeather& weather;
    std::vector<std::pair<FbpStandKey, Raster<double>>> layers;
    /// The last stand of each type, and its terms. Neighbouring cells often share theirs.
    std::map<int, std::pair<FbpStand, FbpFuel>> last;

    [[nodiscard]] HeadFire head_fire(const CellSite& site);
  };

  [[nodiscard]] OverBox over(Box cells, const Conditions& conditions) const;
};

}  // namespace burnscape
