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

namespace vectorised_detail {

enum class Instructions { portable, avx2, avx512 };
/// Returns those of the current SIMD target.
Instructions instructions();

template <class Work>
[[gnu::flatten]] void portably(const Work& work) {
  work();
}
#ifdef __x86_64__
template <class Work>
[[gnu::flatten, gnu::target("avx2,bmi,bmi2,popcnt")]] void with_avx2(const Work& work) {
  work();
}
template <class Work>
[[gnu::flatten, gnu::target("avx512f,avx512dq,avx512vl,avx512bw,bmi,bmi2,popcnt")]] void with_avx512(
    const Work& work) {
  work();
}
#endif

}  // namespace vectorised_detail

/// Runs `work` as compiled for the current SIMD target. `flatten` inlines its callees into each version.
template <class Work>
void run_vectorised(const Work& work) {
#ifdef __x86_64__
  using enum vectorised_detail::Instructions;
  const auto chosen = vectorised_detail::instructions();
  if (chosen == avx512) return vectorised_detail::with_avx512(work);
  if (chosen == avx2) return vectorised_detail::with_avx2(work);
#endif
  vectorised_detail::portably(work);
}

}  // namespace burnscape
