#pragma once

#include "io/report/map_picture.hpp"
#include "model/landscape.hpp"

namespace burnscape {

/// A CloseUp is the shaded ground around some fires, on which a picture of them is drawn.
class CloseUp {
 public:
  /// Reads the ground around `burned` again, for a sharper hillshade. If that is too many cells, it shows the
  /// whole landscape, with the hillshade `whole`.
  CloseUp(const LandscapeSource& landscape, const Hillshade& whole, Box burned);

  /// Returns the landscape's cells that it shows.
  [[nodiscard]] Box cells() const { return frame_; }
  [[nodiscard]] const Hillshade& hillshade() const { return hillshade_; }
  [[nodiscard]] Cell pixel_of(Cell cell) const {
    return hillshade_.sampling().tile_of({cell.column - frame_.west, cell.row - frame_.north});
  }
  /// The CloseUp and the furniture must outlive the picture.
  [[nodiscard]] MapPicture picture(const MapFurniture& furniture) const;

 private:
  Box frame_;
  Grid grid_;
  Hillshade hillshade_;
};

}  // namespace burnscape
