// `device-check GROUP...` compares a GPU with the CPU on generated landscapes. `device-check cpu` compares
// the CPU with the references on the jobs of the group "kernels".
#include <iostream>
#include <set>

#include "base/stopwatch.hpp"
#include "tests/device/checks.hpp"

namespace burnscape::test {
namespace {

constexpr int skipped_status = 77;

int run_checks(const std::set<std::string>& groups) {
  const bool on_gpu = groups != std::set<std::string>{"cpu"};
  std::vector<DeviceCheck> checks = kernel_checks();
  if (on_gpu) {
    std::ranges::move(job_checks(), std::back_inserter(checks));
    std::erase_if(checks, [&](const DeviceCheck& check) { return !groups.contains(check.group); });
    const auto is_known = [&](const std::string& group) {
      return std::ranges::count(checks, group, &DeviceCheck::group) > 0;
    };
    if (groups.empty() || !std::ranges::all_of(groups, is_known))
      throw InputError("usage: device-check cpu, or any of kernels, jobs, faults, stops and stress");
    if (const GpuCensus census = find_gpus(); census.devices.empty()) {
      std::cout << "SKIPPED, as there is no GPU: " << census.why_none << '\n';
      return skipped_status;
    }
  }
  const std::unique_ptr<Gpu> gpu = on_gpu ? std::make_unique<Gpu>(open_gpu(0), 0.8) : nullptr;
  std::cout << "On " << (gpu ? gpu->driver().name() : "the CPU") << ":\n";
  int failures = 0;
  for (const DeviceCheck& check : checks) {
    const Stopwatch watch;
    try {
      check.run(gpu.get());
      std::cout << "  passed: " << check.name << " (" << std::round(watch.seconds() * 10) / 10 << " s)\n"
                << std::flush;
    } catch (const std::exception& error) {
      std::cout << "  FAILED: " << check.name << ": " << error.what() << '\n' << std::flush;
      ++failures;
    }
  }
  return failures > 0 ? 1 : 0;
}

}  // namespace
}  // namespace burnscape::test

int main(int argc, char** argv) try {
  return burnscape::test::run_checks({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
