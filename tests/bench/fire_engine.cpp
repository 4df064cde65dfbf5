// The travel-time engine against the heap reference, on one core, over the same links.
#include <fmt/format.h>

#include "core/stopwatch.hpp"
#include "io/case/case_reader.hpp"
#include "io/landscape/raster_landscape.hpp"
#include "kernels/simd_target.hpp"
#include "plan/ignition_lattice.hpp"
#include "run/wind_phase.hpp"
#include "solvers/reference/heap_burner.hpp"

namespace burnscape {
namespace {

/// The heap's rate does not depend on how close fires are, so it burns only a sample of a dense lattice.
constexpr std::int64_t most_heap_clusters = 350;

struct Timing {
  std::int64_t burned_cells = 0;
  double seconds = 0;

  [[nodiscard]] double millions_per_second() const {
    return static_cast<double>(burned_cells) / seconds / 1e6;
  }
};

/// The fastest of some repeats, over every `stride`-th cluster.
Timing time_burner(Burner& burner, const IgnitionSource& ignitions, std::int64_t stride, int repeats) {
  Timing best{0, 1e30};
  for (int repeat = 0; repeat < repeats; ++repeat) {
    std::int64_t next = 0;
    const Stopwatch watch;
    burner.burn([&]() -> std::optional<Cluster> {
      if (next >= ignitions.cluster_count()) return std::nullopt;
      return ignitions.cluster(std::exchange(next, next + stride));
    });
    best = {0, std::min(best.seconds, watch.seconds())};
    const Tally tally = burner.take_tally();
    for (const FireRecord& fire : tally.fires) best.burned_cells += fire.cells;
  }
  return best;
}

void compare(const std::string& case_path, const std::vector<std::string>& spacings) {
  Progress quiet;
  const Case settings = read_case({case_path, read_case_text(case_path), {}}, Purpose::run, quiet);
  const RasterLandscape landscape(settings.landscape, settings.north, quiet);
  const FireModel model = make_fire_model(settings, landscape, uniform_wind_20ft(settings.weather));
  const std::unique_ptr<Burner> heap = make_heap_burner(model, {});
  fmt::print(
      "Million burned cells a second, links already built.\n\n| every | target | heap | engine | ratio "
      "|\n|---|---|---|---|---|\n");
  for (const std::string& every : spacings) {
    const IgnitionLattice ignitions(landscape.grid().box(), IgnitionsEvery{std::stoi(every)});
    const std::int64_t stride = 1 + ignitions.cluster_count() / most_heap_clusters;
    const Timing slow = time_burner(*heap, ignitions, stride, ignitions.cluster_count() < 100 ? 3 : 1);
    for (const std::string& target : simd_targets()) {
      if (target != simd_targets().front() && target != "avx2") continue;
      use_simd_target(target);
      const std::unique_ptr<Burner> engine = make_cpu_burner(model, {});
      if (time_burner(*engine, ignitions, stride, 1).burned_cells != slow.burned_cells)
        give_up("the totals differ");
      const Timing fast = time_burner(*engine, ignitions, 1, stride > 1 ? 2 : 5);
      fmt::print("| {} | {} | {:.2f} | {:.0f} | {:.1f} |\n", every, target, slow.millions_per_second(),
                 fast.millions_per_second(), fast.millions_per_second() / slow.millions_per_second());
    }
  }
}

}  // namespace
}  // namespace burnscape

int main(int argc, char** argv) try {
  if (argc < 3) burnscape::refuse("usage: bench-fire-engine CASE.yaml EVERY...");
  burnscape::compare(argv[1], {argv + 2, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
