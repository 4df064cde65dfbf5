#pragma once

#include <map>

#include "model/wind_field.hpp"

namespace burnscape {

/// Expresses any number of open winds as sums of two solves, eastward and northward, for each class of speed.
///
/// The solved field is linear in the input's components, except that the boundary layer deepens with speed.
/// Classes are a factor of 2^(1/4) apart, whatever winds are asked for. Classes twice as wide err by 0.7% in
/// light wind over high relief.
class WindBasis {
 public:
  /// Velocities are on the case's axes. Winds that are all the same are solved directly.
  explicit WindBasis(std::span<const Vec2> winds_ms);

  /// Returns the open winds to solve for. `WindTerm::field` is an index into them.
  [[nodiscard]] const std::vector<Vec2>& solves() const { return solves_; }
  /// Returns the solved fields, and their factors, that add up to one of the winds given to the constructor.
  [[nodiscard]] std::vector<WindTerm> terms_of(Vec2 wind_ms) const;

 private:
  std::vector<Vec2> solves_;
  std::map<std::int64_t, int> eastward_by_class_;  ///< An index into `solves_`; the northward solve is next.
};

}  // namespace burnscape
