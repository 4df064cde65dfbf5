#pragma once

namespace burnscape {

/// Returns the least size that counts as reaching a threshold. Sizes that were converted from other units may
/// miss the threshold itself by a rounding.
inline double least_size_for(double threshold) { return threshold * (1 - 1e-8); }

}  // namespace burnscape
