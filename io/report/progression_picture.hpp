#pragma once

#include "io/report/map_picture.hpp"
#include "model/landscape.hpp"

namespace burnscape {

/// When fire first came to each place, in steps of time, on the ground around some fires.
class ProgressionPicture {
 public:
  /// `whole` stands in for the ground where the fires lie too far apart to read it all again.
  ProgressionPicture(const LandscapeSource& landscape, const Hillshade& whole, Box burned, double interval_s);

  void add(const Raster<float>& minutes);
  [[nodiscard]] Canvas draw(const std::string& caption) const;

 private:
  Box frame_;
  Grid grid_;
  Hillshade hillshade_;
  double interval_s_;
  Raster<float> hours_;  ///< By pixel, rounded up to a step; 0 where nothing burned.
};

}  // namespace burnscape
