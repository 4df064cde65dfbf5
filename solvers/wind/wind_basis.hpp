#pragma once

#include "model/wind_field.hpp"
#include "solvers/wind/field_recipe.hpp"

namespace burnscape {

/// A WindBasis expresses any open wind as a sum of two solves, eastward and northward, at one speed.
///
/// The solved field is linear in the input's components, except that the first guess's boundary layer deepens
/// with speed. docs/models.md gives the error of leaving that out.
class WindBasis {
 public:
  /// If a case has `only` one wind, that is solved directly. Velocities are on the case's axes.
  explicit WindBasis(std::optional<Vec2> only_ms);

  /// Returns the open winds to solve for. `WindTerm::field` is an index into them.
  [[nodiscard]] const std::vector<FieldRecipe>& solves() const { return solves_; }
  /// Returns the solved fields, and their factors, that add up to a wind.
  [[nodiscard]] std::vector<WindTerm> terms_of(Vec2 wind_ms) const;

 private:
  std::vector<FieldRecipe> solves_;
};

}  // namespace burnscape
