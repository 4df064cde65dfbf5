#pragma once

#include "core/wind_inputs.hpp"
#include "io/landscape/gdal_access.hpp"
#include "io/wind/atm_index.hpp"

namespace burnscape {

/// A user's rasters of wind speed and direction, of any resolution, in any CRS.
class WindGrids {
 public:
  WindGrids(WindRasters files, const Grid& landscape);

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
  GDALDatasetUniquePtr speed_;
  GDALDatasetUniquePtr from_;
  std::array<double, 6> transform_{};
  Transformation to_rasters_;  ///< Null when they share the landscape's CRS.
};

}  // namespace burnscape
