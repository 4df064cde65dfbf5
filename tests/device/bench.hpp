#pragma once

#include "base/threads.hpp"
#include "kernels/device/gpu.hpp"
#include "tests/device/jobs.hpp"

namespace burnscape::test {

/// Prints a table for landscapes and meshes of about `side` cells a side.
void bench_wind_and_automaton(Gpu& gpu, int side);

}  // namespace burnscape::test
