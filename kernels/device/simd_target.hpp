#pragma once

#include <string>
#include <vector>

/// A SIMD target is the instruction set that the CPU kernels use. It changes speed, and never results.
namespace burnscape {

inline constexpr const char* portable_simd_target = "portable";

/// Returns the targets that this build and this processor support, the fastest first and "portable" last.
std::vector<std::string> simd_targets();

/// Returns the target in use, which is the fastest unless another was chosen.
const std::string& simd_target();

/// Chooses one of `simd_targets` for the whole process. Call it while no kernel runs.
void use_simd_target(const std::string& name);

}  // namespace burnscape
