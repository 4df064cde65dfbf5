#pragma once

#include <deque>

#include "core/progress.hpp"
#include "io/landscape/aligned_band.hpp"
#include "io/landscape/layer_reader.hpp"

namespace burnscape {

/// A landscape's layers, opened and brought onto one grid. What that takes is told in warnings.
class LandscapeLayers {
 public:
  LandscapeLayers(const LandscapeSettings& settings, Progress& progress);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// The one that set the grid.
  [[nodiscard]] const InputFile& grid_file() const { return grid_file_; }
  /// Null for a layer that the landscape lacks.
  [[nodiscard]] const LayerReader* operator()(Layer kind) const { return readers_(kind).get(); }
  /// That of the aspect's file, if it was reprojected; otherwise empty.
  [[nodiscard]] const OGRSpatialReference& aspect_crs() const { return aspect_crs_; }

 private:
  struct Source {
    InputFile file;
    GDALDatasetUniquePtr raster;
    RasterFrame frame;
    std::vector<std::string> resampled;  ///< Each layer, and how.
  };

  Source& open(const InputFile& file, const LandscapeSettings& settings);
  void open_separate(Layer kind, const LandscapeSettings& settings);
  void open_stack(const InputFile& file, const LandscapeSettings& settings);
  void add(Layer kind, LayerUnit unit, Source& source, int band);
  void require_cover(const Source& source) const;

  Grid grid_;
  InputFile grid_file_;
  OGRSpatialReference aspect_crs_;
  std::deque<Source> sources_;
  std::deque<AlignedBand> aligned_;
  PerLayer<std::unique_ptr<LayerReader>> readers_{};
};

}  // namespace burnscape
