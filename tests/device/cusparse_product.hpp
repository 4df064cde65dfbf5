#pragma once

#include "kernels/device/gpu.hpp"
#include "solvers/reference/csr.hpp"

namespace burnscape::test {

/// The time of one product by cuSPARSE.
double cusparse_seconds(Gpu& gpu, const Csr& matrix);

}  // namespace burnscape::test
