// Times the automaton and the wind, on all the host's cores and on a GPU.
#include <cstdio>

#include "base/errors.hpp"
#include "plan/ignition_lattice.hpp"
#include "run/wind_phase.hpp"
#include "solvers/automaton/automaton_engine.hpp"
#include "solvers/wind/wind_system.hpp"
#include "tests/device/bench.hpp"
#include "tests/device/cusparse_product.hpp"
#include "tests/support/fires.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tests/support/timing.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

void print_row(const std::string& job, const char* unit, double on_cpu, double on_gpu) {
  std::printf("| %s | %s | %.4g | %.4g | %.1f |\n", job.c_str(), unit, on_cpu, on_gpu, on_gpu / on_cpu);
}

void bench_automaton(Gpu& gpu, int side) {
  const HeldLandscape landscape(*synthetic::patchy_landscape({side, side}));
  const Box grid = landscape.grid().box();
  SpreadProblem problem = dry_problem(landscape, 30, 270, units::hour);
  const IgnitionLattice sparse(grid, IgnitionsEvery{18}, problem.automaton.batch_size);
  for (const auto& [name, mapping] : {std::pair("grid", AutomatonMapping::grid),
                                      {"box", AutomatonMapping::box},
                                      {"front", AutomatonMapping::front}}) {
    problem.automaton.mapping = mapping;
    const auto rate = [&](Gpu* device, Tally& tally) {
      const double seconds = best_seconds(1, [&] {
        tally = burn_all(
            *make_automaton_engine(device, gpu.budget_bytes(), problem, {.threads = usable_cores()}), sparse);
      });
      return static_cast<double>(burned_cells(tally)) / seconds / 1e6;
    };
    Tally expected;
    Tally found;
    print_row(concat("automaton, ", name), "million burned cells/s", rate(nullptr, expected),
              rate(&gpu, found));
    if (!difference(found, expected, grid).empty())
      throw RunError("the GPU's automaton differs from the CPU's");
  }
}

void bench_whole_solve(Communicator& comm, Gpu& gpu, int side) {
  const HeldLandscape landscape(*synthetic::patchy_landscape({2 * side, 2 * side}));
  const Weather weather{.wind_speed_ms = 9, .wind_from_deg = 235};
  const WindSettings settings;
  const WindInputs inputs{wind_mesh_for(landscape.grid(), settings)};
  const auto rate = [&](Gpu* device, WindField& field) {
    Observer quiet;
    return static_cast<double>(inputs.mesh.box().area()) / 1e6 / best_seconds(2, [&] {
             field = find_wind(comm, RowPartition({0, inputs.mesh.rows}), Executor(usable_cores(), device),
                               {landscape, weather, settings, inputs}, quiet);
           });
  };
  WindField expected;
  WindField found;
  print_row("a whole wind solve", "million columns/s", rate(nullptr, expected), rate(&gpu, found));
  if (found.velocity_ms != expected.velocity_ms) throw RunError("the GPU's wind differs from the CPU's");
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
      if (gpu != nullptr) gpu->wait();
    });
  };
  const Buffer<double> vector = part.executor().upload<double>(std::vector<double>(part.layout().size(), 1));
  Buffer<double> product = part.make_vector<double>();
  const double seconds = timed(
      [&] { part.run(MultiplyAndDot{part.sums(), system.matrix().view(), vector.data(), product.data()}); });
  const double copy_s = timed([&] {
    if (gpu != nullptr) {
      gpu->copy(product.data(), vector.data(), vector.size() * sizeof(double));
    } else {
      std::copy_n(vector.data(), vector.size(), product.data());
    }
  });
  const auto unknowns = static_cast<double>(part.layout().inner().area() * part.layout().unknown_levels());
  return {seconds, unknowns * product_bytes_per_node / seconds / 1e9,
          2.0 * static_cast<double>(vector.size()) * sizeof(double) / copy_s / 1e9};
}

void bench_product(Communicator& comm, Gpu& gpu, int side) {
  const Air air{tabulate({0, 0, side, side},
                         [](Cell cell) {
                           return static_cast<float>(
                               400 * synthetic::noise(1, {cell.column * 30.0, cell.row * 30.0}, 4000, 2));
                         }),
                stretched_levels(20, 1.3), 30, 1500};
  const Executor cores(usable_cores());
  MeshPart host_part(comm, cores, RowPartition({0, side}), side, 20);
  const WindSystem host_system(host_part, air);
  const ProductSpeed on_cpu = time_product(host_part, host_system);
  const Executor device(1, &gpu);
  MeshPart part(comm, device, RowPartition({0, side}), side, 20);
  const ProductSpeed on_gpu = time_product(part, WindSystem(part, air));
  const auto print = [&](const char* job, const char* unit, auto value_of) {
    print_row(job, unit, value_of(on_cpu), value_of(on_gpu));
  };
  print("VDSpM product", "products/s", [](const ProductSpeed& speed) { return 1 / speed.seconds; });
  print("VDSpM product", "GB/s", [](const ProductSpeed& speed) { return speed.gigabytes_per_s; });
  print("copy, by one core", "GB/s", [](const ProductSpeed& speed) { return speed.copy_gigabytes_per_s; });
  if (const std::optional<double> seconds = cusparse_seconds(gpu, to_csr(host_system.matrix().view())))
    std::printf("| cuSPARSE CSR product | products/s | | %.4g | |\n", 1 / *seconds);
}

}  // namespace

void bench_wind_and_automaton(Gpu& gpu, int side) {
  std::printf("\n| Job | Unit | %d cores (%s) | GPU | Ratio |\n|---|---|---|---|---|\n", usable_cores(),
              simd_target().c_str());
  run_as_thread_ranks(1, [&](Communicator& comm) {
    bench_whole_solve(comm, gpu, side);
    bench_product(comm, gpu, side);
  });
  bench_automaton(gpu, side);
}

}  // namespace burnscape::test
