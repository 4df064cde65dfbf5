#include "api/summary.hpp"

#include <sys/resource.h>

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

Json summary_of(Context& context, const PhaseSeconds& seconds, const WindStatistics& wind,
                const std::optional<Speedup>& speedup) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const std::size_t peak_bytes = static_cast<std::size_t>(usage.ru_maxrss) * 1024;
  return {{"format_version", summary_format_version},
          {"version", BURNSCAPE_VERSION},
          {"backend", context.resources.backend.name()},
          {"simd", simd_target()},
          {"ranks", context.comm.size()},
          {"threads", context.resources.backend.threads()},
          {"memory_mb",
           {{"budget", context.resources.memory.budget() / 1'000'000},
            {"peak", max_over_ranks(context.comm, peak_bytes) / 1'000'000}}},
          {"seconds",
           {{"read", seconds.read},
            {"wind", seconds.wind},
            {"fire", seconds.fire},
            {"write", seconds.write},
            {"total", context.since_start.seconds()}}},
          {"wind", summary_of(wind, speedup)}};
}

}  // namespace burnscape
