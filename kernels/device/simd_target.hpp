#pragma once

#include <string>
#include <vector>

/// The instruction set that the CPU kernels use. It changes their speed and never their results.
namespace burnscape {

inline constexpr const char* portable_simd_target = "portable";

/// Those that this build and this processor support, the fastest first and "portable" last.
std::vector<std::string> simd_targets();

/// The fastest, until another is chosen.
const std::string& simd_target();

/// Chooses one of `simd_targets` for the whole process. Call it while no kernel runs.
void use_simd_target(const std::string& name);

}  // namespace burnscape
