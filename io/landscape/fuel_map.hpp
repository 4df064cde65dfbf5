#pragma once

#include <optional>
#include <unordered_map>

#include "core/case.hpp"
#include "core/landscape.hpp"

namespace burnscape {

/// Turns the codes of a fuel layer into fuel models.
class FuelMap {
 public:
  /// Without a table, the codes are the models' own numbers.
  /// A formula acts on the code that the table gives or, without one, that the raster has.
  explicit FuelMap(const LandscapeSettings& landscape);

  /// Sets the cell's `ground` and `fuel`.
  void classify(int code, LandCell& land) const;

 private:
  std::unordered_map<int, std::optional<int>> models_;  ///< Nothing for a code that means no data.
};

}  // namespace burnscape
