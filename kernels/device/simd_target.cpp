#include "kernels/device/simd_target.hpp"

#include <algorithm>
#include <cstdint>

#ifdef BURNSCAPE_HAS_HIGHWAY
#include <hwy/targets.h>
#endif

#include "base/errors.hpp"

namespace burnscape {
namespace {

struct Target {
  std::string name;
  std::int64_t highway_bit = 0;
  vectorised_detail::Instructions instructions = name == "avx512" ? vectorised_detail::Instructions::avx512
                                                 : name == "avx2" ? vectorised_detail::Instructions::avx2
                                                                  : vectorised_detail::Instructions::portable;
};

const std::vector<Target>& available() {
  static const std::vector<Target> targets = [] {
    std::vector<Target> found;
#ifdef BURNSCAPE_HAS_HIGHWAY
    for (const std::int64_t bit : hwy::SupportedAndGeneratedTargets()) {
      if (bit == HWY_SCALAR || bit == HWY_EMU128) continue;
      found.push_back({bit == HWY_AVX3 ? "avx512" : lower_case(hwy::TargetName(bit)), bit});
    }
#endif
    found.push_back({portable_simd_target});
    return found;
  }();
  return targets;
}

std::size_t chosen_target = 0;  ///< An index into `available()`.

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const Target& target : available()) names.push_back(target.name);
  return names;
}

const std::string& simd_target() { return available()[chosen_target].name; }

vectorised_detail::Instructions vectorised_detail::instructions() {
  return available()[chosen_target].instructions;
}

void use_simd_target(const std::string& name) {
  const auto target = std::ranges::find(available(), lower_case(name), &Target::name);
  if (target == available().end())
    throw InputError(
        concat("this processor has no SIMD target '", name, "'; use one of ", joined(simd_targets())));
  chosen_target = target - available().begin();
#ifdef BURNSCAPE_HAS_HIGHWAY
  // Highway takes the best enabled target, and better targets have lower bits, so disable all lower bits.
  hwy::DisableTargets(target->highway_bit == 0 ? 0 : target->highway_bit - 1);
#endif
}

}  // namespace burnscape
