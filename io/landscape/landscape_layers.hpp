#pragma once

#include <deque>

#include "base/observer.hpp"
#include "io/landscape/layer_array.hpp"

namespace burnscape {

/// LandscapeLayers opens a landscape's layers and brings them onto one grid, with a warning for each guess.
class LandscapeLayers {
 public:
  LandscapeLayers(const LandscapeSettings& settings, Observer& observer);

  /// Returns these layers with arrays in the place of some. The two share the files of the others.
  [[nodiscard]] LandscapeLayers with(const LayerArrays& arrays, Observer& observer) const;

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// Returns the file that set the grid.
  [[nodiscard]] const InputFile& grid_file() const { return sources_.front().file; }
  /// Returns a layer's reader, or null if the landscape lacks the layer.
  [[nodiscard]] const LayerReader* operator()(Layer kind) const { return readers_(kind).get(); }
  /// Returns the CRS of the aspect's file if that was reprojected, and otherwise an empty one.
  [[nodiscard]] const OGRSpatialReference& aspect_crs() const { return aspect_crs_; }
  /// Returns whether the canopy height is a default, which applies only where there is cover.
  [[nodiscard]] bool assumes_height() const { return assumes_height_; }
  /// Returns a line for each layer that says where it comes from.
  [[nodiscard]] std::vector<std::string> description() const;

 private:
  /// A Source is a dataset from which one or more layers come.
  struct Source {
    InputFile file;
    const GDALDataset* dataset;
    RasterFrame frame;
  };

  const Source& source_of(const InputBand& band, const LandscapeSettings& settings);
  [[nodiscard]] const Source& source_of(Layer kind) const;
  [[nodiscard]] bool is_raster(Layer kind) const {
    return readers_(kind) && readers_(kind)->band() != nullptr;
  }
  void open_separate(Layer kind, const LandscapeSettings& settings, Observer& observer);
  void open_stack(const InputFile& file, const LandscapeSettings& settings, Observer& observer);
  /// Returns a new reader of a layer's band, on another grid or in another unit.
  [[nodiscard]] std::unique_ptr<LayerReader> reopen(Layer kind, const Grid& grid,
                                                    std::optional<LayerUnit> unit = {}) const;
  void assume_missing_height(const std::string& setting, Observer& observer);
  void check_slope(Observer& observer);
  void check_canopy_labels(Observer& observer);
  void report_resampling(const Source& source, Observer& observer) const;
  void require_cover(const Source& source) const;

  Grid grid_;
  bool assumes_height_ = false;
  OGRSpatialReference aspect_crs_;
  std::deque<Source> sources_;
  PerLayer<std::shared_ptr<const LayerReader>> readers_{};
};

/// Returns the longitude of a landscape's centre without reading its cells, or nothing if it has no CRS.
std::optional<double> longitude_of(const LandscapeSettings& settings);

}  // namespace burnscape
