#pragma once

#include <set>

#include "model/case.hpp"
#include "model/head_fire.hpp"

/// Classes of intensity are tallied as classes of flame length, so a tally has the breaks of both kinds.
namespace burnscape {

inline int flame_break_cm(double length_m) { return static_cast<int>(std::lround(100 * length_m)); }
inline int intensity_break_cm(double intensity_w_m) {
  return flame_break_cm(surface_flame_m(static_cast<float>(intensity_w_m)));
}

/// Returns the rising breaks of a case's tally.
inline std::vector<int> tallied_breaks_cm(const OutputSettings& output) {
  std::set<int> breaks;
  for (const double length_m : output.flame_breaks_m) breaks.insert(flame_break_cm(length_m));
  for (const double intensity_w_m : output.intensity_breaks_w_m)
    breaks.insert(intensity_break_cm(intensity_w_m));
  return {breaks.begin(), breaks.end()};
}

}  // namespace burnscape
