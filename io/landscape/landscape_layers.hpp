#pragma once

#include <deque>

#include "base/observer.hpp"
#include "io/landscape/layer_reader.hpp"

namespace burnscape {

/// A landscape's layers, opened and brought onto one grid. What that takes is told in warnings.
class LandscapeLayers {
 public:
  LandscapeLayers(const LandscapeSettings& settings, Observer& observer);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// The file that set the grid.
  [[nodiscard]] const InputFile& grid_file() const { return sources_.front().file; }
  /// Null for a layer that the landscape lacks.
  [[nodiscard]] const LayerReader* operator()(Layer kind) const { return readers_(kind).get(); }
  /// The CRS of the aspect's file, if that was reprojected; otherwise empty.
  [[nodiscard]] const OGRSpatialReference& aspect_crs() const { return aspect_crs_; }
  /// Whether the canopy's height is a default, which holds only where there is cover.
  [[nodiscard]] bool assumes_height() const { return assumes_height_; }
  /// Says what is taken for each layer, in a line each.
  [[nodiscard]] std::vector<std::string> description() const;

 private:
  /// A dataset from which one or more layers come.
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
  /// Returns another reader of a layer's band.
  [[nodiscard]] std::unique_ptr<LayerReader> reopen(Layer kind, const Grid& grid,
                                                    std::optional<LayerUnit> unit = {}) const;
  void check_slope(Observer& observer);
  void check_canopy_labels(Observer& observer);
  void report_resampling(const Source& source, Observer& observer) const;
  void require_cover(const Source& source) const;

  Grid grid_;
  bool assumes_height_ = false;
  OGRSpatialReference aspect_crs_;
  std::deque<Source> sources_;
  PerLayer<std::unique_ptr<LayerReader>> readers_{};
};

/// Returns the longitude of the middle of a landscape, without reading it. Nothing if it has no CRS.
std::optional<double> longitude_of(const LandscapeSettings& settings);

}  // namespace burnscape
