#pragma once

#include <gtest/gtest.h>

#include "solvers/fire/burner.hpp"

namespace burnscape::test {

/// Dry fuel under a uniform wind.
FireModel dry_model(const LandscapeSource& landscape, double wind_kmh, double wind_from_deg,
                    double duration_s);

/// The arrival times of one fire on the CPU engine, over the whole grid.
Raster<float> burn_from(const FireModel& model, Cell origin);

::testing::AssertionResult same_tally(const Tally& a, const Tally& b, Box grid);

std::int64_t burned_cells(const Tally& tally);

}  // namespace burnscape::test
