#pragma once

#include "base/errors.hpp"
#include "kernels/device/gpu.hpp"
#include "tests/support/fires.hpp"

namespace burnscape::test {

/// A DeviceCheck throws if it fails. Those of the group "kernels" also run without a GPU, and then compare
/// the CPU with the references.
struct DeviceCheck {
  std::string group;
  std::string name;
  std::function<void(Gpu*)> run;
};

std::vector<DeviceCheck> kernel_checks();
std::vector<DeviceCheck> job_checks();

inline constexpr std::size_t ample_bytes = std::size_t{800} << 20;

inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw RunError(otherwise);
}

inline void require_same(const Tally& found, const Tally& expected, Box grid) {
  require(burned_cells(expected) > 500, "the job burns too little to test anything");
  const std::string fault = difference(found, expected, grid);
  require(fault.empty(), fault);
}

}  // namespace burnscape::test
