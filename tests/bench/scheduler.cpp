// Times every batch of a case under a uniform wind, and replays the load balancer on many ranks.
#include <fmt/format.h>

#include <numeric>

#include "io/case/case_reader.hpp"
#include "io/landscape/raster_landscape.hpp"
#include "plan/ignition_lattice.hpp"
#include "run/spread_setup.hpp"
#include "run/wind_phase.hpp"
#include "solvers/spread/cpu_engine.hpp"
#include "tests/support/replay.hpp"

namespace burnscape::test {
namespace {

/// Supposed, for a few small collective messages and the root's look at the checkpoint.
constexpr double between_rounds_s = 0.005;
constexpr std::int64_t cold_samples = 40;

double seconds_to_burn(SpreadEngine& engine, const FireBatch& batch) {
  const Stopwatch watch;
  std::optional<FireBatch> next = batch;
  engine.burn([&] { return std::exchange(next, std::nullopt); });
  return watch.seconds();
}

void bench(const CaseText& source, std::int64_t copies) {
  Observer quiet;
  const Case settings = read_case(source, Purpose::run, quiet);
  const RasterLandscape landscape(settings.landscape, settings.north, quiet);
  const SpreadProblem problem = make_spread_problem(settings, landscape, uniform_wind(settings.weather));
  const IgnitionLattice ignitions(landscape.grid().box(),
                                  std::get<IgnitionsEvery>(settings.ignitions.pattern));
  const std::int64_t count = ignitions.batch_count();
  std::vector<double> costs(count);
  const std::unique_ptr<SpreadEngine> engine =
      make_cpu_engine(problem, {.tally_bytes = 1 << 28, .spill = [](const Tally&) {}});
  for (std::int64_t index = 0; index < count; ++index)
    costs[index] = seconds_to_burn(*engine, ignitions.batch(index));
  double jump_s = 0;
  for (std::int64_t sample = 0; sample < cold_samples; ++sample)
    jump_s += seconds_to_burn(*make_cpu_engine(problem, {}), ignitions.batch(sample * count / cold_samples)) /
              cold_samples;

  const double total_s = std::accumulate(costs.begin(), costs.end(), 0.0);
  const auto [min_s, max_s] = std::ranges::minmax(costs);
  fmt::print("{} clusters of {:.2g} to {:.2g} s, {:.1f} s in all; {:.2g} s with no links built\n\n", count,
             min_s, max_s, total_s, jump_s);
  fmt::print(
      "| Ranks | Efficiency | {} times the job | The same, with every fourth rank at half speed "
      "|\n|---|---|---|---|\n",
      copies);
  for (int ranks = 16; ranks <= 1024; ranks *= 4) {
    const auto efficiency = [&](std::int64_t times, double slowness) {
      const auto cost = [&](int rank, std::int64_t batch) {
        return costs[batch % count] * (rank % 4 == 0 ? slowness : 1);
      };
      const double speed = ranks * (0.75 + 0.25 / slowness);
      return 100 * total_s * static_cast<double>(times) / speed /
             Replay{times * count, cost, jump_s, between_rounds_s, true}.seconds_on(ranks);
    };
    fmt::print("| {} | {:.0f}% | {:.0f}% | {:.0f}% |\n", ranks, efficiency(1, 1), efficiency(copies, 1),
               efficiency(copies, 2));
  }
}

}  // namespace
}  // namespace burnscape::test

int main(int argc, char** argv) try {
  using namespace burnscape;
  if (argc < 3) throw InputError("usage: bench-scheduler CASE.yaml COPIES [KEY=VALUE...]");
  test::bench({argv[1], read_case_text(argv[1]), {argv + 3, argv + argc}}, std::stoi(argv[2]));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
