#pragma once

#include "kernels/device/simd_target.hpp"

namespace burnscape {

namespace vectorised_detail {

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

/// Runs `work` as compiled for the current SIMD target. `flatten` inlines all that it calls into each
/// version.
template <class Work>
void run_vectorised(const Work& work) {
#ifdef __x86_64__
  if (simd_target() == "avx512") return vectorised_detail::with_avx512(work);
  if (simd_target() == "avx2") return vectorised_detail::with_avx2(work);
#endif
  vectorised_detail::portably(work);
}

}  // namespace burnscape
