#pragma once

#include <filesystem>
#include <span>

#include "base/raster.hpp"
#include "io/results/polygon_file.hpp"

namespace burnscape {

/// Writes a GeoPackage of polygons, each the area that one fire has burned by some time. A fire's later
/// polygons come first, so that they do not hide the earlier ones.
class IsochroneFile {
 public:
  IsochroneFile(std::filesystem::path path, Grid grid);

  /// Adds a polygon for each of `times_s`, which ascend, from a fire's arrival times. Outlines run halfway
  /// between cell centres. If the start's timestamp `start_s` is given, each polygon also gets a date.
  void add(int fire, const Raster<float>& minutes, std::span<const double> times_s,
           std::optional<double> start_s);
  void close() { file_.close(); }

 private:
  Grid grid_;
  PolygonFile file_;
};

}  // namespace burnscape
