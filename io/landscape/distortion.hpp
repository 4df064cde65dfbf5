#pragma once

#include "io/landscape/gdal_access.hpp"

namespace burnscape {

/// Returns how far a map metre is from a ground metre, as a fraction, at the worst of some points and in the
/// worst direction: the larger departure from 1 of the two axes of Tissot's indicatrix. Points at which the
/// projection is undefined do not count.
double distortion_at(const OGRSpatialReference& projected, std::span<const Vec2> points);

}  // namespace burnscape
