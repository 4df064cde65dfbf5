// device-bench prints Markdown tables, a row at a time.
//   kernels         Each kernel's registers, and the warps that the device holds of it.
//   timings [DUMP]  Every kind of job, on all the host's cores and on the GPU. DUMP is from dump-landscape.
//   trial           The timings at a size that only shows that they work.
//   counts          What can be counted without a GPU.
#include "tests/device/bench.hpp"

#include <cxxabi.h>

#include <cstdio>

#include "solvers/spread/gpu_engine.hpp"
#include "tests/device/drivers.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

constexpr int full_side = 512;

/// On 512 x 512 cells, the second and the third have 100,000 and 65,000 fires.
std::vector<JobKind> timed_jobs(bool is_trial = false) {
  std::vector<JobKind> jobs{
      {.name = "an ignition in every cell", .every = 1},
      {.name = "48 scenarios", .every = 11, .scenarios = 48, .terrain_wind = true},
      {.name = "own weather", .every = 2, .flames = true, .terrain_wind = true, .own_weather = true},
      {.name = "every fifth cell"},
      {.name = "flames and embers", .flames = true},
      {.name = "ten periods", .every = 10, .periods = 10},
      {.name = "seasons", .every = 10, .periods = 5, .flames = true, .seasons = true},
      {.name = "lone fires", .every = 64},
      {.name = "a few huge fires", .every = 256, .hours = 200},
      {.name = "32-bit lanes", .every = 10, .hours = 20}};
  if (!is_trial) return jobs;
  for (JobKind& kind : jobs) {
    kind.hours /= 40;
    kind.scenarios = std::min(kind.scenarios, 3);
  }
  return jobs;
}

void print_kernels(const GpuDriver& driver) {
  std::printf("| Kernel on %s | Registers | Resident warps |\n|---|---|---|\n", driver.name().c_str());
  for (const std::type_index kernel : driver.kernels()) {
    const KernelFacts facts = driver.facts_of(kernel);
    const std::shared_ptr<char> name(abi::__cxa_demangle(kernel.name(), nullptr, nullptr, nullptr),
                                     std::free);
    std::printf("| `%s` | %d | %d |\n", name.get(), facts.registers,
                facts.resident_blocks * facts.block_threads / 32);
  }
}

/// Times one job's whole fire phase, with its reading and its links, on both back ends.
void time_job(const JobKind& kind, const HeldLandscape& landscape, Gpu& gpu) {
  const DeviceJob job(kind, landscape);
  BurnOptions options = job.options();
  options.threads = usable_cores();
  options.cache_bytes *= usable_cores();
  Stopwatch watch;
  const Tally expected = job.burn(*make_engine(job.problems(), options));
  const double cpu_s = watch.seconds();
  // The warm-up loads the kernels, and fills the pool of memory.
  burn_each(*make_engine(job.problems(), options, &gpu), job.batches().first((job.batches().size() + 7) / 8));
  gpu.usage = {};
  landscape.cells_read = 0;
  watch.lap();
  const Tally found = job.burn(*make_engine(job.problems(), options, &gpu));
  const double gpu_s = watch.seconds();
  const GpuUsage& used = gpu.usage;
  const double million_cells = static_cast<double>(burned_cells(expected)) / 1e6;
  std::printf(
      "| %s | %zu | %.4g | %.4g | %.2f | %.3f | %.3f | %.3f | %.3f | %ld | %ld | %.1f | %ld | %ld |\n",
      kind.name.c_str(), expected.fires.size(), million_cells / cpu_s, million_cells / gpu_s, cpu_s / gpu_s,
      used.reading_s, gpu_s - used.waiting_s - used.reading_s, used.copy_s, used.kernel_s, used.launches,
      used.allocations, static_cast<double>(used.bytes_copied) / 1e6, used.retries,
      landscape.cells_read.load());
  if (!difference(found, expected, job.grid()).empty() || found.batches_left_to_cpu > 0)
    throw RunError(kind.name + ": the GPU's answer differs, or it left fires to the CPU");
}

void print_timings(const HeldLandscape& landscape, bool is_trial) {
  Gpu gpu(open_gpu(0), 0.85);
  gpu.is_timed = true;
  std::printf(
      "Rates are millions of burned cells a second. The CPU has %d cores, and its lanes kernel is the %s "
      "one.\n\n"
      "| Job | Fires | CPU | GPU | Ratio | Reading, s | Host, s | Copies, s | Kernels, s | Launches | "
      "Allocations | MB copied | Retries | Cells read |\n"
      "|---|---|---|---|---|---|---|---|---|---|---|---|---|---|\n",
      usable_cores(), simd_target().c_str());
  for (const JobKind& kind : timed_jobs(is_trial)) time_job(kind, landscape, gpu);
  gpu.is_timed = false;
  bench_wind_and_automaton(gpu, is_trial ? 24 : full_side);
}

/// Times the three jobs that have goals as a run burns them: in rounds, after opening the device and its
/// trials.
void print_whole_jobs(const HeldLandscape& landscape, bool is_trial) {
  std::printf("\n| Through the program's driver | CPU, s | GPU, s | Ratio |\n|---|---|---|---|\n");
  const std::vector<JobKind> jobs = timed_jobs(is_trial);
  for (const JobKind& kind : std::span(jobs).first(3)) {
    const DeviceJob job(kind, landscape);
    Stopwatch watch;
    const Tally expected = burn_through_driver(job, BackendChoice::cpu, 1, {}, usable_cores());
    const double cpu_s = watch.lap();
    const Tally found = burn_through_driver(job, BackendChoice::cuda, 1, {}, usable_cores());
    const double gpu_s = watch.lap();
    std::printf("| %s | %.3f | %.3f | %.2f |\n", kind.name.c_str(), cpu_s, gpu_s, cpu_s / gpu_s);
    if (!difference(found, expected, job.grid()).empty())
      throw RunError(kind.name + ": the GPU's answer differs");
  }
}

/// Estimates a job's burned cells from a hundred of its fires.
double burned_cells_of(const DeviceJob& job, std::size_t fires) {
  constexpr std::size_t samples = 100;
  std::vector<FireBatch> some;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const FireBatch& batch = job.batches()[sample * job.batches().size() / samples];
    some.push_back({batch[sample % batch.size()]});
  }
  const auto engine = make_cpu_engine(job.problems(), job.options());
  burn_each(*engine, some);
  return static_cast<double>(burned_cells(engine->take_tally()) * fires) / samples;
}

void print_counts() {
  const HeldLandscape landscape(*synthetic::patchy_landscape({full_side, full_side}));
  std::printf(
      "The landscape has 4 tiles. The host has one thread, and the device runs no kernel.\n\n"
      "| Job | Fires | Tiles sent | Launches of fires | Of links | Allocations | When warm | Host, ns a "
      "burned cell |\n|---|---|---|---|---|---|---|---|\n");
  for (const JobKind& kind :
       {timed_jobs()[1],
        {.name = "10 periods", .periods = 10},
        {.name = "60 periods", .periods = 60},
        {.name = "own weather", .every = 10, .terrain_wind = true, .own_weather = true}}) {
    const DeviceJob job(kind, landscape);
    Gpu gpu(std::make_unique<IdleDriver>());
    const auto engine = make_engine(job.problems(), job.options(), &gpu);
    const Stopwatch watch;
    const std::size_t fires = job.burn(*engine).fires.size();
    const double host_s = watch.seconds() - gpu.usage.waiting_s - gpu.usage.reading_s;
    const GpuUsage cold = gpu.usage;
    // Launches grow until they are long enough, so the pool is warm only after they have.
    job.burn(*engine);
    gpu.usage = {};
    job.burn(*engine);
    std::printf("| %s | %zu | %ld | %ld | %ld | %ld | %ld | %.2f |\n", kind.name.c_str(), fires,
                cold.ground_tiles, cold.fire_launches, cold.launches - cold.fire_launches, cold.allocations,
                gpu.usage.allocations, host_s * 1e9 / burned_cells_of(job, fires));
  }
}

int run_bench(std::span<const std::string> words) {
  const std::string mode = words.empty() ? "" : words.front();
  if (mode == "counts") {
    print_counts();
    return 0;
  }
  if (mode != "kernels" && mode != "timings" && mode != "trial")
    throw InputError("usage: device-bench kernels|timings [DUMP]|trial|counts");
  if (const GpuCensus census = find_gpus(); census.devices.empty()) {
    std::printf("SKIPPED, as there is no GPU: %s\n", census.why_none.c_str());
    return 77;
  }
  const bool is_trial = mode == "trial";
  if (mode != "timings") print_kernels(*open_gpu(0));
  if (mode == "kernels") return 0;
  const int side = is_trial ? 40 : full_side;
  const HeldLandscape landscape =
      words.size() > 1 ? HeldLandscape(words[1]) : HeldLandscape(*synthetic::patchy_landscape({side, side}));
  print_timings(landscape, is_trial);
  print_whole_jobs(landscape, is_trial);
  return 0;
}

}  // namespace
}  // namespace burnscape::test

int main(int argc, char** argv) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return burnscape::test::run_bench(std::vector<std::string>(argv + 1, argv + argc));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
