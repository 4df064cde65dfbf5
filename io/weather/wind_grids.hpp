#pragma once

#include "io/landscape/input_band.hpp"
#include "io/weather/atm_index.hpp"
#include "model/wind_inputs.hpp"

namespace burnscape {

/// A user's rasters of wind speed and direction, of any resolution, in any CRS.
class WindGrids {
 public:
  WindGrids(WindRasters files, const Grid& landscape);

  /// Warns if the speed's band says that it is in another unit than that in which it is read.
  void question_unit(Observer& observer) const;

  /// The rasters' own pixels over the landscape, if they are square and in its CRS.
  [[nodiscard]] std::optional<Grid> own_mesh() const;

  /// Interpolates the two components, never the angle. Refuses rasters that do not cover the landscape.
  [[nodiscard]] GivenWind sample(const Grid& mesh) const;

 private:
  /// In pixels from the rasters' outer corner; far outside where the projection fails.
  [[nodiscard]] Raster<Vec2> places_of(const Grid& mesh) const;
  [[nodiscard]] GivenWind read_velocity(Box pixels) const;

  WindRasters files_;
  const Grid& landscape_;
  InputBand speed_;
  InputBand from_;
  Box pixels_{0, 0, speed_.gdal().GetXSize(), speed_.gdal().GetYSize()};
  std::array<double, 6> transform_{};
  Transformation to_rasters_;  ///< Null when they share the landscape's CRS.
};

/// Returns the winds of an .atm, or those of a pair of rasters, which are at `usual_height_m`. A pair with
/// several bands has one for each row of the weather's stream, and gives the weather its series of winds.
std::vector<WindRasters> wind_rasters_of(const WindGridFiles& files, double usual_height_m, Weather& weather);

}  // namespace burnscape
