#pragma once

#include "io/landscape/landscape_layers.hpp"
#include "io/landscape/shape_mask.hpp"
#include "model/landscape.hpp"

namespace burnscape {

/// Treatments applies `landscape.treatments` to the cells of a landscape as they are read.
class Treatments {
 public:
  /// Refuses a treatment that lies off the map, names an unknown fuel, or changes a layer that is not there.
  Treatments(const LandscapeSettings& settings, const LandscapeLayers& layers, Observer& observer);

  /// Returns whether any treatment has a shape near a box within the grid.
  [[nodiscard]] bool are_near(Box box) const;
  /// Treats the cells of a box within the grid, in order. If `changed` is not empty, each treatment adds to
  /// its place there the number of cells that it has changed.
  void apply(Raster<LandCell>& land, Box box, std::span<std::int64_t> changed) const;

 private:
  struct Unit {
    Treatment rules;  ///< Its fuels are numbered as in a LandCell.
    std::unique_ptr<ShapeMask> mask;
  };

  std::vector<Unit> units_;
};

}  // namespace burnscape
