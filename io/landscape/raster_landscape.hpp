#pragma once

#include <mutex>

#include "base/observer.hpp"
#include "io/landscape/fuel_map.hpp"
#include "io/landscape/landscape_layers.hpp"
#include "io/landscape/north_field.hpp"
#include "io/landscape/treatments.hpp"
#include "model/landscape.hpp"

namespace burnscape {

/// A GlobePosition says where the middle of a landscape is.
struct GlobePosition {
  double latitude_deg = 0;
  std::optional<double> longitude_deg;  ///< An LCP without a CRS states only its latitude.
  Vec2 north{0, 1};                     ///< Geographic north, on the grid's axes.
};

/// A RasterLandscape is a landscape in raster files, which any thread may read a box at a time.
class RasterLandscape final : public LandscapeSource {
 public:
  RasterLandscape(const LandscapeSettings& settings, North north, Observer& observer);
  /// Takes arrays in the place of some of another landscape's layers. That one must outlive it.
  RasterLandscape(const RasterLandscape& other, const LayerArrays& arrays, Observer& observer);

  /// Reads every cell now, and keeps them all in memory.
  void hold(int threads);
  /// Leaves data only in the tiles for which `kept` is not 0.
  void keep_only(Tiling tiling, Raster<std::uint8_t> kept) { sample_ = {tiling, std::move(kept)}; }
  /// Returns a box of a layer, in its unit of `array_units`, before any treatment or barrier.
  [[nodiscard]] Raster<double> read_layer(Layer kind, Box box) const;

  [[nodiscard]] const Grid& grid() const override { return grid_; }
  [[nodiscard]] Raster<LandCell> read(Box box) const override;
  [[nodiscard]] bool is_void(Box box) const override;
  [[nodiscard]] double latitude_at(Vec2 point) const override;
  [[nodiscard]] std::span<const FuelModel> custom_fuels() const override { return custom_fuels_; }

  /// Adds to each treatment's place in `changed` the number of a box's cells that it changes.
  void count_treated(Box box, std::span<std::int64_t> changed) const;

  /// Returns nothing for a landscape that has no CRS and states no latitude.
  [[nodiscard]] std::optional<GlobePosition> position() const;

  /// Warns of files whose strips are too wide for a cache of this size.
  void advise_on_strips(std::size_t cache_bytes, Observer& observer) const;

  /// Returns a layer's reader, or null if the landscape lacks the layer.
  [[nodiscard]] const LayerReader* layer(Layer kind) const { return layers_(kind); }
  [[nodiscard]] const LandscapeLayers& layers() const { return layers_; }

 private:
  using Layers = PerLayer<Raster<double>>;
  struct Sample {
    Tiling tiling;
    Raster<std::uint8_t> kept;

    [[nodiscard]] std::vector<Box> parts_of(Box box) const;
  };

  [[nodiscard]] Raster<LandCell> read(Box box, std::span<std::int64_t> treated) const;
  /// Gives this landscape's fuel to a box of a copy of `other_fuel_`. Returns false if the box must be read
  /// instead.
  bool replace_fuel(Raster<LandCell>& land, Box box) const;
  /// Fills some cells from decoded layers, which cover just those cells. Only the elevation may have a
  /// margin.
  void fill(Raster<LandCell>& land, Box cells, const Layers& layers) const;

  LandscapeLayers layers_;
  const Grid& grid_ = layers_.grid();
  std::vector<FuelModel> custom_fuels_;
  FuelMap fuel_map_;
  std::shared_ptr<const Treatments> treatments_;
  std::shared_ptr<ShapeMask> barriers_;
  NorthField north_;  ///< The north from which the case measures directions.
  NorthField aspect_north_;
  bool has_one_north_ = true;
  std::shared_ptr<const Transformation> to_degrees_ =
      std::make_shared<Transformation>();  ///< It holds null for a landscape without a CRS.
  /// Landscapes that share files share this too.
  std::shared_ptr<std::mutex> reading_ = std::make_shared<std::mutex>();
  const RasterLandscape* other_fuel_ =
      nullptr;  ///< A landscape in memory that differs only in its fuel layer.
  std::optional<Sample> sample_;
  Raster<LandCell> held_;  ///< This is empty until `hold`.
};

}  // namespace burnscape
