#pragma once

#include <functional>

#include "model/case.hpp"
#include "tally/estimator.hpp"
#include "tally/value_maps.hpp"

namespace burnscape {

/// One output raster, and how its values are computed from a run's sums.
struct MapField {
  std::string dataset;  ///< Its name in result.h5.
  std::string file;     ///< Its GeoTIFF. Fields that share one are its bands, in order.
  std::string title;
  std::string meaning;
  std::string unit;  ///< Empty for a probability.
  std::function<Raster<float>(const TileSums&)> values;
  bool is_scattered = false;  ///< Its nonzero cells may be isolated, and then pictures enlarge them.
  bool gain_is_good = false;  ///< As in ValueRange.
  bool is_pictured = true;
};

/// ValueChanges works out the maps of `value_changes` once for a tile, however many fields ask for them.
/// Threads may share it.
class ValueChanges {
 public:
  ValueChanges(const Exposure& exposure, const Estimator& estimator)
      : exposure_(exposure), estimator_(estimator) {}
  std::shared_ptr<const std::vector<ValueChange>> of(const TileSums& sums);
  [[nodiscard]] const Exposure& exposure() const { return exposure_; }

 private:
  const Exposure& exposure_;
  Estimator estimator_;
  std::mutex working_;
  std::shared_ptr<const std::vector<ValueChange>> last_;
};

/// Returns the fields that a run writes. The burn probability comes first. `changes` is null without values.
std::vector<MapField> map_fields(const OutputSettings& output, const Estimator& estimator,
                                 const std::shared_ptr<ValueChanges>& changes);
/// Returns the names of the fields' GeoTIFFs, without repeats.
std::vector<std::string> files_of(const std::vector<MapField>& fields);

/// Measures the seconds that compressing one cell of a map takes, for estimates of the time to write.
double measure_pack_seconds();

}  // namespace burnscape
