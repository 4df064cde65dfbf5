#pragma once

#include <map>
#include <unordered_map>

#include "base/observer.hpp"
#include "io/landscape/input_band.hpp"
#include "model/landscape.hpp"

namespace burnscape {

/// Returns whether a number is that of a standard model, of a custom one, or of ground that cannot burn.
bool is_fuel_model(int number, std::span<const FuelModel> custom);

/// Returns the fuel model that a class's name stands for: "GR2", "TL3 (183)", "FBFM10", "Water" or "102".
std::optional<int> fuel_model_named(std::string_view name);

/// Returns the name of each of a band's classes, from its category names or its attribute table. Among the
/// table's columns it takes the one that names the most fuel models.
std::map<int, std::string> class_names_of(const InputBand& band);

/// A FuelMap turns the codes of a fuel layer into fuel models.
class FuelMap {
 public:
  /// Without a table, each code is a model's number, unless the band's class names say otherwise. The codes
  /// in fire.formulas refer to the table's models or, without a table, to the raster's codes.
  FuelMap(const LandscapeSettings& landscape, const InputBand* band, Observer& observer);

  /// Sets the cell's `ground` and `fuel`.
  void classify(int code, LandCell& land) const;

 private:
  /// Without a table, the codes are those of the standard one.
  void read_fbp_codes(const FuelMapSettings& settings);
  void follow_class_names(const InputBand* band, const LandscapeSettings& landscape, Observer& observer);

  std::unordered_map<int, std::optional<int>> models_;  ///< By code; nothing means no data.
};

}  // namespace burnscape
