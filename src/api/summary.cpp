#include "api/summary.hpp"

#include "cli/process.hpp"
#include "comm/collectives.hpp"

namespace burnscape {
namespace {

constexpr int summary_format_version = 1;

Json summary_of(const WindStatistics& wind, const std::optional<Speedup>& speedup) {
  Json summary{{"solves", wind.solves},
               {"reused", wind.reused},
               {"iterations", wind.iterations},
               {"residual", wind.residual}};
  if (wind.station_misfit_ms) summary["station_misfit_ms"] = *wind.station_misfit_ms;
  if (speedup) {
    summary["largest_speedup"] = speedup->largest;
    summary["share_above_speedup_3"] = speedup->suspect_share;
  }
  if (wind.cross_check) {
    summary["petsc_difference"] = wind.cross_check->solution;
    summary["petsc_product_difference"] = wind.cross_check->product;
  }
  return summary;
}

}  // namespace

Json summary_of(const Invocation& call, const PhaseSeconds& seconds, const WindStatistics& wind,
                const std::optional<Speedup>& speedup) {
  return {{"format_version", summary_format_version},
          {"version", BURNSCAPE_VERSION},
          {"backend", call.backend.name()},
          {"simd", simd_target()},
          {"ranks", call.world.size()},
          {"threads", call.backend.threads()},
          {"memory_mb",
           {{"budget", call.memory.budget() / 1'000'000},
            {"peak", max_over_ranks(call.world, peak_memory_bytes()) / 1'000'000}}},
          {"seconds",
           {{"read", seconds.read},
            {"wind", seconds.wind},
            {"fire", seconds.fire},
            {"write", seconds.write},
            {"total", call.since_start.seconds()}}},
          {"wind", summary_of(wind, speedup)}};
}

}  // namespace burnscape
