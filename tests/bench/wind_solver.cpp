// Times the wind's matrix-vector product and solver against CSR and PETSc, on a case's own matrix.
// Run it alone or under mpirun.
#include <fmt/format.h>

#include "comm/collectives.hpp"
#include "comm/mpi_world.hpp"
#include "io/case/case_reader.hpp"
#include "io/landscape/raster_landscape.hpp"
#include "plan/decomposition.hpp"
#include "solvers/reference/csr.hpp"
#include "solvers/reference/petsc_solver.hpp"
#include "solvers/wind/mass_consistent_solver.hpp"
#include "tests/support/timing.hpp"

namespace burnscape::test {
namespace {

constexpr int repeats = 15;

/// Returns the best of several times for `work`. Each includes the wait for the slowest rank.
template <class Work>
double timed(Communicator& comm, int times, Work&& work) {
  return best_seconds(times, [&] {
    work();
    sum_over_ranks(comm, 0);
  });
}

struct Triad {
  NodeLayout layout;
  const double* b;
  const double* c;
  double* a;

  void operator()(int column, int row, int level) const {
    const std::int64_t node = layout.node(column, row, level);
    a[node] = b[node] + 3 * c[node];
  }
};

/// Measures memory bandwidth by STREAM's triad, at 24 bytes an element, on arrays far larger than any cache.
double stream_gigabytes_per_s(Communicator& comm, const Executor& executor) {
  const NodeLayout layout{4096, 400, 20, 0, 400 / comm.size()};
  const std::vector<double> ones(layout.size(), 1);
  const Buffer<double> b = executor.upload<double>(ones);
  const Buffer<double> c = executor.upload<double>(ones);
  Buffer<double> a = executor.upload<double>(ones);
  const double seconds = timed(comm, repeats, [&] {
    executor.run(layout.own(), layout.levels, Triad{layout, b.data(), c.data(), a.data()});
  });
  return 24.0 * static_cast<double>(layout.own().area() * layout.levels) * comm.size() / seconds / 1e9;
}

/// Computes the textbook CSR product, the baseline for ours.
void multiply(const Csr& csr, const double* vector, double* product, int threads) {
  const int count = csr.rows();
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int row = 0; row < count; ++row) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int entry = csr.starts[row]; entry < csr.starts[row + 1]; ++entry)
      sum += csr.values[entry] * vector[csr.columns[entry]];
    product[row] = sum;
  }
}

void compare_products(MeshPart& part, const WindSystem& system) {
  Communicator& comm = part.comm();
  const NodeLayout& layout = part.layout();
  const int unknowns = unknown_number(layout, 1, layout.rows - 1, 0);
  const double stream = stream_gigabytes_per_s(comm, part.executor());
  Buffer<double> vector = part.executor().upload<double>(std::vector<double>(layout.size(), 1));
  Buffer<double> product = part.make_vector<double>();
  const double diagonal_s = timed(comm, repeats, [&] {
    part.run_with_halo(vector,
                       MultiplyAndDot{part.sums(), system.matrix().view(), vector.data(), product.data()});
  });

  // The CSR product is timed without the halo exchange and the dot product, which favours it.
  const Csr csr = to_csr(system.matrix().view());
  const std::vector<double> whole(unknowns, 1);
  const double csr_s =
      timed(comm, repeats, [&] { multiply(csr, whole.data(), product.data(), part.executor().threads()); });
  const double csr_bytes =
      12.0 * static_cast<double>(sum_over_ranks(comm, csr.values.size())) / unknowns + 4 + 16;

  const std::unique_ptr<PetscSolver> petsc = make_petsc_solver(part, system.matrix());
  double petsc_s = 1e30;
  for (int repeat = 0; repeat < repeats; ++repeat)
    petsc_s = std::min(petsc_s, std::ranges::max(all_gather_one(comm, petsc->product_seconds())));

  if (!comm.is_root()) return;
  fmt::print(
      "Stream triad {:.1f} GB/s\n\n| Product | Bytes a node | ms | GB/s | Of stream | Time over VDSpM's "
      "|\n|---|---|---|---|---|---|\n",
      stream);
  for (const auto& [name, bytes, seconds] : {std::tuple("VDSpM", double{product_bytes_per_node}, diagonal_s),
                                             {"CSR", csr_bytes, csr_s},
                                             {"MatMult", csr_bytes, petsc_s}}) {
    const double rate = bytes * unknowns / seconds / 1e9;
    fmt::print("| {} | {:.0f} | {:.1f} | {:.1f} | {:.0f}% | {:.1f} |\n", name, bytes, 1000 * seconds, rate,
               100 * rate / stream, seconds / diagonal_s);
  }
}

void compare_solvers(MeshPart& part, const WindSystem& system, const Buffer<double>& load, double tolerance) {
  Communicator& comm = part.comm();
  if (comm.is_root())
    fmt::print("\n| Solver, with set-up, to {:g} | Iterations | Seconds |\n|---|---|---|\n", tolerance);
  const auto report = [&](const std::string& name, auto solve) {
    int iterations = 0;
    const double seconds = timed(comm, 1, [&] { iterations = solve().iterations; });
    if (comm.is_root()) fmt::print("| {} | {} | {:.2f} |\n", name, iterations, seconds);
  };
  for (const auto& [name, solver] :
       {std::pair("multigrid", WindSolver::multigrid), {"Jacobi", WindSolver::jacobi}}) {
    report(name, [&, kind = solver] {
      Observer quiet;
      return conjugate_gradients(part, system.matrix().view(), *make_preconditioner(kind, part, system),
                                 part.executor().upload<double>(load.read()), {tolerance}, quiet);
    });
  }
  // PETSc's time leaves out the copying of the matrix into its format.
  for (const char* preconditioner : {"gamg", "hypre"}) {
    const std::unique_ptr<PetscSolver> petsc = make_petsc_solver(part, system.matrix(), preconditioner);
    report(fmt::format("PETSc {}", preconditioner), [&] { return petsc->solve(load, tolerance); });
  }
}

void bench(Communicator& comm, const std::string& what, int threads, const CaseText& source) {
  Observer quiet;
  const Case settings = read_case(source, Purpose::wind, quiet);
  const RasterLandscape landscape(settings.landscape, settings.north, quiet);
  const WindInputs inputs{wind_mesh_for(landscape.grid(), settings.wind)};
  const WindJob job{landscape, settings.weather, settings.wind, inputs};
  const RowPartition partition(split_rows(inputs.mesh.rows, comm.size()));
  const MeshTerrain terrain = sample_terrain(comm, partition, landscape, inputs.mesh, settings.wind, threads);
  const Air air = air_over(terrain, job);
  const Executor executor(threads);
  MeshPart part(comm, executor, partition, inputs.mesh.columns, static_cast<int>(air.sigma.size()));
  const WindSystem system(part, air);
  if (what == "products") {
    compare_products(part, system);
    return;
  }
  const Vec2 velocity_ms = wind_velocity_ms(settings.weather.wind_speed_ms, settings.weather.wind_from_deg);
  const Raster<Inflow> inflow =
      inflow_over(terrain.ground.box(), terrain.ground, {first_guess(terrain.ground, job, velocity_ms)}, job);
  compare_solvers(part, system, system.load(inflow.view()), settings.wind.tolerance);
}

}  // namespace
}  // namespace burnscape::test

int main(int argc, char** argv) try {
  using namespace burnscape;
  MpiWorld world;
  world.require_mpi();
  const std::string what = argc > 3 ? argv[1] : "";
  if (what != "products" && what != "solvers")
    throw InputError("usage: bench-wind-solver products|solvers THREADS CASE.yaml [KEY=VALUE...]");
  test::bench(world, what, std::stoi(argv[2]), {argv[3], read_case_text(argv[3]), {argv + 4, argv + argc}});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
