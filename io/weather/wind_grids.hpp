#pragma once

#include "io/landscape/input_band.hpp"
#include "io/weather/atm_index.hpp"
#include "model/wind_inputs.hpp"

namespace burnscape {

/// WindGrids reads a user's rasters of wind speed and direction, of any resolution and in any CRS.
class WindGrids {
 public:
  WindGrids(WindRasters files, const Grid& landscape);

  /// Warns if the speed band's own label disagrees with the unit in which the case reads it.
  void question_unit(Observer& observer) const;

  /// Returns the rasters' pixels over the landscape as a grid, if they are square and in the landscape's CRS.
  [[nodiscard]] std::optional<Grid> own_mesh() const;

  /// Returns the wind at a mesh's columns. It interpolates the two components, never the angle. Throws
  /// FileError if the rasters do not cover the landscape.
  [[nodiscard]] GivenWind sample(const Grid& mesh) const;

 private:
  /// Returns each mesh column's position in pixels, which is far outside where the projection fails.
  [[nodiscard]] Raster<Vec2> places_of(const Grid& mesh) const;
  [[nodiscard]] GivenWind read_velocity(Box pixels) const;

  WindRasters files_;
  const Grid& landscape_;
  InputBand speed_;
  InputBand from_;
  Box pixels_{0, 0, speed_.gdal().GetXSize(), speed_.gdal().GetYSize()};
  std::array<double, 6> transform_{};
  Transformation to_rasters_;  ///< Null if the rasters share the landscape's CRS.
};

/// Returns the winds of an .atm, or those of a pair of rasters at `usual_height_m`. If the pair has a band
/// for each row of the weather stream, this also sets `weather.wind_series`.
std::vector<WindRasters> wind_rasters_of(const WindGridFiles& files, double usual_height_m, Weather& weather);

}  // namespace burnscape
