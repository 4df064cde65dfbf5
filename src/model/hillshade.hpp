#pragma once

#include <vector>

#include "model/landscape.hpp"

namespace burnscape {

/// A Shade is how the ground looks under one pixel of a picture.
struct Shade {
  bool mapped = false;
  std::uint8_t light = 0;  ///< The brightness, up to 255, with the sun in the north-west and 45 degrees up.
  std::uint8_t water = 0;  ///< The share of the pixel that is water, up to 255.

  friend auto operator<=>(const Shade&, const Shade&) = default;
};

/// A Hillshade is the shaded relief under a picture of the whole landscape, in about a megapixel. A pixel is
/// a power of two cells wide, as are those of a GeoTIFF's overviews.
class Hillshade {
 public:
  struct Pixel {
    Cell place;
    Shade shade;
  };

  Hillshade() = default;
  explicit Hillshade(Box grid);

  [[nodiscard]] Tiling sampling() const { return sampling_; }
  [[nodiscard]] const Raster<Shade>& shades() const { return shades_; }

  /// Returns the pixels over the mapped cells of one storage tile.
  [[nodiscard]] std::vector<Pixel> pixels_of(const Raster<LandCell>& tile) const;
  [[nodiscard]] std::vector<Pixel> mapped_pixels() const;
  /// Adds pixels. The result does not depend on the order of the calls.
  void add(std::span<const Pixel> pixels);
  /// Returns a copy with pixels twice as wide, as many times over as leaves it at least so many pixels long.
  [[nodiscard]] Hillshade reduced_toward(int side_px) const;

 private:
  Tiling sampling_;
  Raster<Shade> shades_;
};

}  // namespace burnscape
