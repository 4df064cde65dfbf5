#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/input_file.hpp"

/// The settings of a study of losses and treatments, which docs/losses.md describes.
namespace burnscape {

/// A CanopyRule changes one canopy layer. Its steps act in the order of the members. Cover is a fraction, and
/// the other layers are in SI units.
struct CanopyRule {
  std::optional<double> set;
  std::optional<double> times;
  std::optional<double> at_least;
  std::optional<double> at_most;

  [[nodiscard]] bool acts() const { return set || times || at_least || at_most; }
  [[nodiscard]] float applied_to(float stored) const {
    const double value = set.value_or(stored) * times.value_or(1);
    const double raised = std::max(value, at_least.value_or(value));
    return static_cast<float>(std::min(raised, at_most.value_or(raised)));
  }
};

/// A Treatment changes the fuel and the canopy under the features of a vector file.
struct Treatment {
  InputFile file;
  std::string where;                   ///< An OGR attribute filter, or empty for every feature.
  std::optional<int> fuel;             ///< What every burnable cell becomes.
  std::map<int, int> fuel_changes;     ///< Or else, what each fuel model becomes.
  std::array<CanopyRule, 4> canopy{};  ///< For cover, height, base height and bulk density.
};

/// A Response is a response function, with the importance of one unit of what it describes.
struct Response {
  std::vector<double> percent;  ///< The change in value under each class of flame length.
  double weight = 1;
};

/// ValueSettings describe one resource or asset that fire can harm or benefit.
struct ValueSettings {
  std::string name;
  InputFile file;
  std::string field;  ///< The attribute that holds a feature's amount.
  Response response;
  double reach_m = 0;
  std::map<int, Response> response_by_code;  ///< If there are any, the raster holds these codes, not amounts.
};

/// A ValueTable is the other way to state values: a table of response functions, and rasters of its codes.
struct ValueTable {
  InputFile file;
  std::map<std::string, InputFile> rasters;
  double reach_m = 0;
};

}  // namespace burnscape
