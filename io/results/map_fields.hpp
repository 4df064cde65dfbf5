#pragma once

#include <functional>

#include "model/case.hpp"
#include "tally/estimator.hpp"

namespace burnscape {

/// One raster that is worked out from a run's sums.
struct MapField {
  std::string dataset;  ///< In result.h5.
  std::string file;     ///< Of which it is a band, in the order of the fields.
  std::string title;
  std::string meaning;
  std::string unit;  ///< Empty for a probability.
  std::function<double(const TileSums&, Cell)> value;
  bool is_scattered = false;  ///< Its cells stand alone.
};

/// The burn probability comes first.
std::vector<MapField> map_fields(const OutputSettings& output, const Estimator& estimator);
/// Their files, each once.
std::vector<std::string> files_of(const std::vector<MapField>& fields);

/// The time that this machine takes to compress one cell of a map.
double measure_pack_seconds();

}  // namespace burnscape
