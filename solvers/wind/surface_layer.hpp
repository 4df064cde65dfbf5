#pragma once

#include "kernels/wind/air.hpp"
#include "model/sun.hpp"

/// The sun heats the ground and the night sky cools it. The flux of heat between ground and air follows
/// Holtslag and van Ulden 1983, and the stability that it gives the air van Ulden and Holtslag 1985, both
/// with WindNinja's constants.
namespace burnscape {

/// SurfaceWeather is what decides that flux, apart from the ground itself.
struct SurfaceWeather {
  Sun sun;
  double temperature_c = 0;
  double cloud_cover = 0;  ///< A fraction.
  double wind_speed_ms = 0;
  double wind_height_m = 0;  ///< Above the vegetation.
};

/// A SurfaceLayer is the state of the lowest air over one place.
struct SurfaceLayer {
  double buoyancy_flux = 0;  ///< g Qh / (rho cp T) in m2/s3, for a heat flux Qh that is positive upward.
  Stability stability;
};

/// Returns the layer over ground on which the sun shines at an angle whose cosine is `incidence`. That is 0
/// in shadow.
SurfaceLayer surface_layer(const SurfaceWeather& weather, Roughness ground, double incidence,
                           double coriolis_per_s);

}  // namespace burnscape
