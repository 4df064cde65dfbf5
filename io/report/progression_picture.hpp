#pragma once

#include "io/report/close_up.hpp"

namespace burnscape {

/// A map of the earliest arrival time, in bands of `interval_s`, cropped to the ground around the fires.
class ProgressionPicture {
 public:
  /// The first three arguments are those of CloseUp.
  ProgressionPicture(const LandscapeSource& landscape, const Hillshade& whole, Box burned, double interval_s);

  /// Adds one fire's arrival times. Cells that did not burn hold `no_data_value`.
  void add(const Raster<float>& minutes);
  [[nodiscard]] Canvas draw(const MapFurniture& furniture, const std::string& caption) const;

 private:
  CloseUp ground_;
  double interval_s_;
  Raster<float> hours_;  ///< Each pixel's arrival, rounded up to an interval; 0 if it did not burn.
};

}  // namespace burnscape
