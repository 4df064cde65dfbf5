#include "solvers/spread/gpu_launch.hpp"

#include "kernels/spread/gpu_fronts.hpp"

namespace burnscape {

GpuWorkspace::GpuWorkspace(Gpu& device, const GpuSettings& chosen, SpreadProblems all, BurnOptions wanted)
    : gpu(device),
      settings(chosen),
      problems(std::move(all)),
      options(std::move(wanted)),
      tallies(options.threads),
      grounds(gpu, *problems.front().landscape, evaluates_weather, options, settings.bytes / 4,
              tallies.front()),
      links(gpu, problems, grounds, options, settings.bytes / 4) {}

int GpuWorkspace::reach_in(GpuRoom room, double burning_s) const {
  const double first = 8 + settings.first_spread_ms * burning_s / problems.front().landscape->grid().cell_m;
  return static_cast<int>(
      std::min<double>(std::ldexp(first, room.wider), std::max(grid.width(), grid.height())));
}

const GpuStencils& GpuWorkspace::stencils() { return stencils_ ? *stencils_ : stencils_.emplace(gpu); }

std::byte* GpuWorkspace::burning_memory(std::size_t bytes, bool needs_zeros) {
  if (burning_.size() < bytes) {
    // The old memory goes first, so that both need not fit together. The spare part serves the next launches.
    burning_ = {};
    burning_ = {&gpu, std::max(bytes, std::min(bytes + bytes / 4, burning_bytes()))};
  } else if (needs_zeros && !holds_zeros_) {
    burning_.clear();
  }
  holds_zeros_ = needs_zeros;
  return burning_.data();
}

int resident_blocks(const Gpu& gpu, GpuWork work) {
  const std::type_info& kernel = work == GpuWork::fronts         ? typeid(BurnFronts<Rothermel>)
                                 : work == GpuWork::narrow_lanes ? typeid(BurnBatches<std::uint16_t>)
                                                                 : typeid(BurnBatches<std::uint32_t>);
  return gpu.driver().facts_of(kernel).resident_blocks;
}

}  // namespace burnscape
