#pragma once

#include "core/landscape.hpp"
#include "io/picture/map_picture.hpp"

namespace burnscape {

/// When fire first came to each place, in steps of time, on the ground around some fires.
class ProgressionPicture {
 public:
  /// `whole` stands in for the ground where the fires lie too far apart to read it all again.
  ProgressionPicture(const LandscapeSource& landscape, const Backdrop& whole, Box burned, double interval_s);

  void add(const Raster<float>& minutes);
  [[nodiscard]] Canvas draw(const std::string& caption) const;

 private:
  Box frame_;
  Grid grid_;
  Backdrop backdrop_;
  double interval_s_;
  Raster<float> hours_;  ///< By pixel, rounded up to a step; 0 where nothing burned.
};

}  // namespace burnscape
