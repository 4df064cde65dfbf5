// Times the travel-time engines on one core: the lanes engine against the heap reference, and then each
// choice of engine.
#include <fmt/format.h>

#include "base/stopwatch.hpp"
#include "io/case/case_reader.hpp"
#include "io/landscape/raster_landscape.hpp"
#include "kernels/device/simd_target.hpp"
#include "plan/ignition_lattice.hpp"
#include "run/spread_setup.hpp"
#include "run/wind_phase.hpp"
#include "solvers/reference/heap_engine.hpp"
#include "solvers/spread/cpu_engine.hpp"

namespace burnscape {
namespace {

/// The heap's rate does not depend on how close fires are, so it burns only a sample of a dense lattice.
constexpr std::int64_t max_heap_batches = 350;

struct Timing {
  std::int64_t burned_cells = 0;
  double seconds = 0;

  [[nodiscard]] double millions_per_second() const {
    return static_cast<double>(burned_cells) / seconds / 1e6;
  }
};

/// The fastest of some repeats, over every `stride`-th cluster.
Timing time_engine(SpreadEngine& engine, const IgnitionSource& ignitions, std::int64_t stride, int repeats) {
  Timing best{0, 1e30};
  for (int repeat = 0; repeat < repeats; ++repeat) {
    std::int64_t next = 0;
    const Stopwatch watch;
    engine.burn([&]() -> std::optional<FireBatch> {
      if (next >= ignitions.batch_count()) return std::nullopt;
      return ignitions.batch(std::exchange(next, next + stride));
    });
    best = {0, std::min(best.seconds, watch.seconds())};
    const Tally tally = engine.take_tally();
    for (const FireRecord& fire : tally.fires) best.burned_cells += fire.cells;
  }
  return best;
}

void compare(const std::string& case_path, const std::vector<std::string>& spacings) {
  Observer quiet;
  const Case settings = read_case({case_path, read_case_text(case_path), {}}, Purpose::run, quiet);
  const RasterLandscape landscape(settings.landscape, settings.north, quiet);
  const SpreadProblem problem = make_spread_problem(settings, landscape, uniform_wind(settings.weather));
  const std::unique_ptr<SpreadEngine> heap = make_heap_engine(problem, {});
  fmt::print(
      "Million burned cells a second, links already built.\n\n| every | target | heap | engine | ratio "
      "|\n|---|---|---|---|---|\n");
  for (const std::string& every : spacings) {
    const IgnitionLattice ignitions(landscape.grid().box(), IgnitionsEvery{std::stoi(every)});
    const std::int64_t stride = 1 + ignitions.batch_count() / max_heap_batches;
    const Timing slow = time_engine(*heap, ignitions, stride, ignitions.batch_count() < 100 ? 3 : 1);
    for (const std::string& target : simd_targets()) {
      if (target != simd_targets().front() && target != "avx2") continue;
      use_simd_target(target);
      const std::unique_ptr<SpreadEngine> engine = make_cpu_engine(problem, {}, EngineChoice::lanes);
      if (time_engine(*engine, ignitions, stride, 1).burned_cells != slow.burned_cells)
        throw RunError("the totals differ");
      const Timing fast = time_engine(*engine, ignitions, 1, stride > 1 ? 2 : 5);
      fmt::print("| {} | {} | {:.2f} | {:.0f} | {:.1f} |\n", every, target, slow.millions_per_second(),
                 fast.millions_per_second(), fast.millions_per_second() / slow.millions_per_second());
    }
  }

  use_simd_target(simd_targets().front());
  fmt::print(
      "\nNanoseconds a burned cell, with the making of links.\n\n| every | lanes | shared front | lone front "
      "| as chosen |\n|---|---|---|---|---|\n");
  for (const std::string& every : spacings) {
    const IgnitionLattice ignitions(landscape.grid().box(), IgnitionsEvery{std::stoi(every)});
    if (ignitions.batch_count() > max_heap_batches) continue;
    fmt::print("| {} |", every);
    for (const std::optional<EngineChoice> choice :
         {std::optional(EngineChoice::lanes), {EngineChoice::shared_front}, {EngineChoice::lone_front}, {}})
      fmt::print(
          " {:.0f} |",
          1000 / time_engine(*make_cpu_engine(problem, {}, choice), ignitions, 1, 1).millions_per_second());
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace burnscape

int main(int argc, char** argv) try {
  if (argc < 3) throw burnscape::InputError("usage: bench-fire-engine CASE.yaml EVERY...");
  burnscape::compare(argv[1], {argv + 2, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
