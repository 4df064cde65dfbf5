#pragma once

#include <optional>
#include "kernels/device/gpu.hpp"
#include "solvers/reference/csr.hpp"

namespace burnscape::test {

/// Returns the time of one product by cuSPARSE, or nothing in a build without it.
std::optional<double> cusparse_seconds(Gpu& gpu, const Csr& matrix);

}  // namespace burnscape::test
