#pragma once

#include "kernels/device/gpu.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// A GpuWork is one of the kernels that burn fires.
enum class GpuWork {
  narrow_lanes,  ///< A warp burns a batch in steady weather, with times of 16 bits.
  wide_lanes,    ///< The same, with times of 32 bits.
  fronts,        ///< A block takes one fire through all its periods.
};

/// GpuSettings decide a GPU engine's time and memory, and change no result.
struct GpuSettings {
  std::size_t bytes = 0;  ///< The device memory that the engine plans for.
  /// Fires first get a window for this rate of spread, and room for so many cells, a power of two. Those that
  /// outgrow either burn again with twice as much.
  double first_spread_ms = 0.15;
  std::uint32_t first_cells = 1U << 16;
  /// Batches burn with this kernel wherever it can. If it is empty, those that overlap burn in lanes.
  std::optional<GpuWork> forced;
};

/// Returns whether a job's steady fires may burn in lanes, which show no single fire's cells.
bool can_use_lanes(const SpreadSettings& settings, const BurnOptions& options);

/// Returns the travel-time engine for a GPU. The host prepares one launch while another burns. Batches that
/// do not fit the device burn on the CPU, and are counted in the tally's `batches_left_to_cpu`. So,
/// uncounted, do those that need the front kernel in a case without `has_device_weather`.
std::unique_ptr<SpreadEngine> make_gpu_engine(Gpu& gpu, const GpuSettings& settings,
                                              const SpreadProblems& problems, const BurnOptions& options);

}  // namespace burnscape
