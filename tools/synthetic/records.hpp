#pragma once

#include <string>

#include "base/geometry.hpp"

namespace burnscape::synthetic {

/// The parameters of `record_files`.
struct RecordRecipe {
  Vec2 place_km;  ///< Places within some hundreds of kilometres share their dry spells.
  int years = 20;
  double fires_per_year = 4;
  double median_fire_ha = 300;
};

/// RecordFiles hold the text of the two CSV files that `history` reads.
struct RecordFiles {
  std::string weather;
  std::string fires;
};

/// Returns a generated station's daily weather, with dry summers, and large fires that follow its ERC. The
/// years end with 2020.
RecordFiles record_files(const RecordRecipe& recipe);

}  // namespace burnscape::synthetic
