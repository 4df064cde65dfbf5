#pragma once

#include <optional>
#include <unordered_map>

#include "base/observer.hpp"
#include "io/landscape/input_band.hpp"
#include "model/case.hpp"
#include "model/landscape.hpp"

namespace burnscape {

/// Turns the codes of a fuel layer into fuel models.
class FuelMap {
 public:
  /// Without a table, the codes are the models' own numbers, unless the fuel's band names other models for
  /// them. A formula acts on the code that the table gives or, without one, that the raster has.
  FuelMap(const LandscapeSettings& landscape, const InputBand* band, Observer& observer);

  /// Sets the cell's `ground` and `fuel`.
  void classify(int code, LandCell& land) const;

 private:
  void follow_class_names(const InputBand* band, const LandscapeSettings& landscape, Observer& observer);

  std::unordered_map<int, std::optional<int>> models_;  ///< Nothing for a code that means no data.
};

}  // namespace burnscape
