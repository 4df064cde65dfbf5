#pragma once

#include <map>

#include "model/wind_field.hpp"

namespace burnscape {

/// Any number of open winds over one terrain, from two solves for each class of speed.
///
/// The solved field is linear in the direction of the input. It is nearly linear in its speed: only the
/// boundary layer's depth grows with that. Classes are a factor of 2^(1/4) apart, whatever winds are asked
/// for: twice as wide, they err by 0.7% in light wind over high relief.
class WindBasis {
 public:
  /// Velocities are on the case's axes. Winds that are all the same are solved directly.
  explicit WindBasis(std::span<const Vec2> winds_ms);

  /// The open winds to solve for, by field.
  [[nodiscard]] const std::vector<Vec2>& solves() const { return solves_; }
  /// For one of the winds given.
  [[nodiscard]] std::vector<WindTerm> terms_of(Vec2 wind_ms) const;

 private:
  std::vector<Vec2> solves_;
  std::map<std::int64_t, int> eastward_by_class_;  ///< The northward field follows.
};

}  // namespace burnscape
