#pragma once

#include "io/report/map_picture.hpp"
#include "model/landscape.hpp"

namespace burnscape {

/// A map of the earliest arrival time, in bands of `interval_s`, cropped to the ground around the fires.
class ProgressionPicture {
 public:
  /// Reads the ground around `burned` again, for a sharper hillshade. If that is too many cells, the picture
  /// shows the whole landscape over the hillshade `whole`.
  ProgressionPicture(const LandscapeSource& landscape, const Hillshade& whole, Box burned, double interval_s);

  /// Adds one fire's arrival times. Cells that did not burn hold `no_data_value`.
  void add(const Raster<float>& minutes);
  [[nodiscard]] Canvas draw(const std::string& caption) const;

 private:
  Box frame_;  ///< The landscape's cells that the picture shows.
  Grid grid_;
  Hillshade hillshade_;
  double interval_s_;
  Raster<float> hours_;  ///< Each pixel's arrival, rounded up to an interval; 0 if it did not burn.
};

}  // namespace burnscape
