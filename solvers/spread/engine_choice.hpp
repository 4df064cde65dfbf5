#pragma once

#include "model/fires.hpp"

namespace burnscape {

/// An EngineChoice is a way to burn a batch on the CPU. It decides the time, and changes no result.
enum class EngineChoice {
  lanes,         ///< All fires at once, one in each vector lane. It needs one steady weather.
  shared_front,  ///< One fire at a time, over links that are kept for the next.
  lone_front,    ///< One fire at a time, timing only the links that it needs.
};

/// Guesses a fire's size before any has burned: 4,000 cells in 10 hours, growing with the square of time.
inline double guess_cells_per_fire(double burning_s) { return std::max(1.0, 3e-6 * burning_s * burning_s); }

/// Returns the fastest way to burn a batch whose fires have one weather, and will burn about
/// `cells_per_fire`.
EngineChoice choose_engine(const FireBatch& batch, bool is_steady, double cells_per_fire);

}  // namespace burnscape
