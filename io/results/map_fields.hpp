#pragma once

#include <functional>

#include "model/case.hpp"
#include "tally/estimator.hpp"

namespace burnscape {

/// One output raster, and how its values are computed from a run's sums.
struct MapField {
  std::string dataset;  ///< Its name in result.h5.
  std::string file;     ///< Its GeoTIFF. Fields that share one are its bands, in order.
  std::string title;
  std::string meaning;
  std::string unit;  ///< Empty for a probability.
  std::function<Raster<float>(const TileSums&)> values;
  bool is_scattered = false;  ///< Its nonzero cells are isolated, so pictures enlarge them.
};

/// Returns the fields that a run writes. The burn probability comes first.
std::vector<MapField> map_fields(const OutputSettings& output, const Estimator& estimator);
/// Returns the names of the fields' GeoTIFFs, without repeats.
std::vector<std::string> files_of(const std::vector<MapField>& fields);

/// Measures the seconds that compressing one cell of a map takes, for estimates of the time to write.
double measure_pack_seconds();

}  // namespace burnscape
