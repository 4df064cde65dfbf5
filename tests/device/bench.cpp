// Prints a table of speeds on one CPU core and, if there is one, on a GPU.
#include <cstdio>

#include "base/errors.hpp"
#include "plan/ignition_lattice.hpp"
#include "solvers/automaton/automaton_engine.hpp"
#include "solvers/spread/gpu_lanes_engine.hpp"
#include "solvers/wind/wind_system.hpp"
#include "tests/device/cusparse_product.hpp"
#include "tests/support/fires.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tests/support/timing.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

void print_row(const std::string& job, const char* unit, double on_cpu, std::optional<double> on_gpu) {
  std::printf("| %s | %s | %.4g | ", job.c_str(), unit, on_cpu);
  if (on_gpu) {
    std::printf("%.4g | %.1f |\n", *on_gpu, *on_gpu / on_cpu);
  } else {
    std::printf("not run | |\n");
  }
  std::fflush(stdout);
}

/// Times whole fire phases, links included, and requires one answer of both.
template <class MakeBurner>
void compare_fires(const std::string& job, Gpu* gpu, const IgnitionSource& ignitions, Box grid,
                   MakeBurner make_engine) {
  const auto rate = [&](Gpu* device, Tally& tally) {
    const double seconds =
        best_seconds(device != nullptr ? 3 : 1, [&] { tally = burn_all(*make_engine(device), ignitions); });
    return static_cast<double>(burned_cells(tally)) / seconds / 1e6;
  };
  Tally expected;
  Tally found;
  const double on_cpu = rate(nullptr, expected);
  print_row(job, "million burned cells/s", on_cpu,
            gpu != nullptr ? std::optional(rate(gpu, found)) : std::nullopt);
  if (gpu != nullptr && (!difference(found, expected, grid).empty() || found.batches_left_to_cpu > 0)) {
    throw RunError(job + ": the GPU's answer differs, or it left fires to the CPU");
  }
}

void bench_fires(Gpu* gpu) {
  const auto generated = synthetic::patchy_landscape({512, 512});
  const Box grid = generated->grid().box();
  const Raster<LandCell> land = generated->read(grid);
  const ComputedLandscape landscape(generated->grid(), [&](Cell cell) { return land[cell]; });
  SpreadProblem problem = dry_problem(landscape, 30, 270, 10 * units::hour);
  const std::size_t bytes = gpu != nullptr ? gpu->free_bytes() / 4 * 3 : 0;
  for (const int every : {1, 5}) {
    compare_fires(concat("travel time, every ", every), gpu, IgnitionLattice(grid, IgnitionsEvery{every}),
                  grid, [&](Gpu* device) {
                    return device != nullptr ? make_gpu_lanes_engine(*device, {bytes, {}}, problem, {})
                                             : make_cpu_engine(problem, {});
                  });
  }
  problem.duration_s = 2 * units::hour;
  const IgnitionLattice sparse(grid, IgnitionsEvery{18}, problem.automaton.batch_size);
  for (const auto& [name, mapping] : {std::pair("grid", AutomatonMapping::grid),
                                      {"box", AutomatonMapping::box},
                                      {"front", AutomatonMapping::front}}) {
    problem.automaton.mapping = mapping;
    compare_fires(concat("automaton, ", name), gpu, sparse, grid,
                  [&](Gpu* device) { return make_automaton_engine(device, bytes, problem, {}); });
  }
}

struct ProductSpeed {
  double seconds = 0;
  double gigabytes_per_s = 0;  ///< Counting each array once.
  double copy_gigabytes_per_s = 0;
};

ProductSpeed time_product(MeshPart& part, const WindSystem& system) {
  Gpu* gpu = part.executor().gpu();
  const auto timed = [&](auto work) {
    return best_seconds(gpu != nullptr ? 20 : 3, [&] {
      work();
      if (gpu != nullptr) gpu->wait(Stream::main);
    });
  };
  const Buffer<double> vector = part.executor().upload<double>(std::vector<double>(part.layout().size(), 1));
  Buffer<double> product = part.make_vector<double>();
  const double seconds = timed(
      [&] { part.run(MultiplyAndDot{part.sums(), system.matrix().view(), vector.data(), product.data()}); });
  const double copy_s = timed([&] {
    if (gpu != nullptr) {
      gpu->copy(product.data(), vector.data(), vector.size() * sizeof(double), Stream::main);
    } else {
      std::copy_n(vector.data(), vector.size(), product.data());
    }
  });
  const auto unknowns = static_cast<double>(part.layout().inner().area() * part.layout().unknown_levels());
  return {seconds, unknowns * product_bytes_per_node / seconds / 1e9,
          2.0 * static_cast<double>(vector.size()) * sizeof(double) / copy_s / 1e9};
}

void bench_product(Communicator& comm, Gpu* gpu) {
  constexpr int side = 800;
  const Air air{tabulate({0, 0, side, side},
                         [](Cell cell) {
                           return static_cast<float>(
                               400 * synthetic::noise(1, {cell.column * 30.0, cell.row * 30.0}, 4000, 2));
                         }),
                stretched_levels(20, 1.3), 30, 1500};
  const Executor core;
  MeshPart host_part(comm, core, RowPartition({0, side}), side, 20);
  const WindSystem host_system(host_part, air);
  const ProductSpeed on_cpu = time_product(host_part, host_system);
  std::optional<ProductSpeed> on_gpu;
  if (gpu != nullptr) {
    const Executor device(1, gpu);
    MeshPart part(comm, device, RowPartition({0, side}), side, 20);
    on_gpu = time_product(part, WindSystem(part, air));
  }
  const auto print = [&](const char* job, const char* unit, auto value_of) {
    print_row(job, unit, value_of(on_cpu), on_gpu ? std::optional(value_of(*on_gpu)) : std::nullopt);
  };
  print("VDSpM product, 800 x 800 x 20", "products/s",
        [](const ProductSpeed& speed) { return 1 / speed.seconds; });
  print("VDSpM product", "GB/s", [](const ProductSpeed& speed) { return speed.gigabytes_per_s; });
  print("copy", "GB/s", [](const ProductSpeed& speed) { return speed.copy_gigabytes_per_s; });
#ifdef BURNSCAPE_HAS_CUSPARSE
  if (gpu != nullptr)
    std::printf("| cuSPARSE CSR product | products/s | | %.4g | |\n",
                1 / cusparse_seconds(*gpu, to_csr(host_system.matrix().view())));
#endif
}

}  // namespace
}  // namespace burnscape::test

int main() try {
  using namespace burnscape;
  const std::unique_ptr<Gpu> gpu = find_gpus().devices > 0 ? open_gpu(0) : nullptr;
  std::printf("| Job | Unit | One core (%s) | %s | Ratio |\n|---|---|---|---|---|\n", simd_target().c_str(),
              gpu ? gpu->name().c_str() : "No GPU");
  test::bench_fires(gpu.get());
  run_as_thread_ranks(1, [&](Communicator& comm) { test::bench_product(comm, gpu.get()); });
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
