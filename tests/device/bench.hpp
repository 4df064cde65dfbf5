#pragma once

#include <omp.h>

#include "kernels/device/gpu.hpp"
#include "tests/device/jobs.hpp"

namespace burnscape::test {

inline int host_cores() { return omp_get_num_procs(); }

/// Prints a table for landscapes and meshes of about `side` cells a side.
void bench_wind_and_automaton(Gpu& gpu, int side);

}  // namespace burnscape::test
