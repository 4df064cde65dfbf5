#include "plan/device_choice.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/fires.hpp"

namespace burnscape {
namespace {

/// CoreCosts are one core's seconds. All are measured, and rounded from docs/performance.md and
/// docs/automaton.md.
struct CoreCosts {
  static constexpr double lane_cell = 10e-9;       ///< A burned cell in lanes, over links that are built.
  static constexpr double linked_cell = 1.5e-6;    ///< A cell of the map, for each set of links.
  static constexpr double front_cell = 1e-6;       ///< A burned cell of a lone fire in steady weather.
  static constexpr double changing_cell = 3e-6;    ///< The same, in changing weather.
  static constexpr double automaton_cell = 40e-6;  ///< A burned cell of the automaton.
  static constexpr double wind_column = 14e-6;
};

/// GpuCosts are an H100's. All are estimates on paper, which may be out by a factor of three, until
/// tools/gpu-check has measured them.
struct GpuCosts {
  static constexpr double opening = 0.7;  ///< Opening the device, and the trials of its kernels.
  static constexpr double resident_warps = 2600;
  static constexpr double lane_cell =
      0.2e-6;  ///< A warp's time for a burned cell, with all its lanes in use.
  static constexpr double linked_cell = 5e-9;
  static constexpr double resident_blocks = 260;
  static constexpr double front_cell = 2e-6;  ///< A block's time for a burned cell.
  static constexpr double changing_cell = 5e-6;
  static constexpr double recorded_cell = 30e-9;  ///< One core's time to record a cell that the device lists.
  static constexpr double automaton_cell = 1e-6;
  static constexpr double wind_column = 0.2e-6;
  static constexpr double wind_solve = 0.02;  ///< The launches and the copies of one solve.
};

/// A GPU must look this many times as fast, as its costs are only estimates.
constexpr double gpu_margin = 2;

DeviceChoice compare_times(double core_s, double gpu_s, int cores, bool is_open) {
  const double cpu_s = core_s / cores;
  if (!is_open) gpu_s += GpuCosts::opening;
  const bool takes_gpu = gpu_margin * gpu_s < cpu_s;
  return {takes_gpu,
          concat("an estimated ", format_duration(cpu_s), " on ", counted(cores, "core"), " against ",
                 format_duration(gpu_s), " on a GPU", takes_gpu ? "" : ", which must look twice as fast")};
}

}  // namespace

DeviceChoice choose_for_fires(const FireLoad& load, int cores, bool is_open) {
  if (!load.why_cpu_only.empty()) return {false, load.why_cpu_only};
  const double burned = load.fires * load.cells_per_fire;
  if (load.is_automaton)
    return compare_times(burned * CoreCosts::automaton_cell, burned * GpuCosts::automaton_cell, cores,
                         is_open);
  // One core burns a whole fire, as one block does.
  double core_s = std::max<double>(load.fires, cores) * load.cells_per_fire *
                  (load.changes ? CoreCosts::changing_cell : CoreCosts::front_cell);
  double gpu_s = std::max(1.0, load.fires / GpuCosts::resident_blocks) * load.cells_per_fire *
                 (load.changes ? GpuCosts::changing_cell : GpuCosts::front_cell);
  if (load.link_sets > 0) {
    const double linked = std::min(load.link_sets * load.land_cells, 4 * burned);
    core_s = std::min(core_s, burned * CoreCosts::lane_cell + linked * CoreCosts::linked_cell);
    const double rounds = std::max(1.0, load.fires / batch_lanes / GpuCosts::resident_warps);
    const double lanes_s =
        rounds * batch_lanes * load.cells_per_fire * GpuCosts::lane_cell + linked * GpuCosts::linked_cell;
    if (!load.is_recorded_on_host) gpu_s = std::min(gpu_s, lanes_s);
  }
  if (load.is_recorded_on_host) gpu_s = std::max(gpu_s, burned * GpuCosts::recorded_cell / cores);
  return compare_times(core_s, gpu_s, cores, is_open);
}

DeviceChoice choose_for_wind(double columns, double solves, int cores, bool is_open) {
  return compare_times(columns * CoreCosts::wind_column,
                       columns * GpuCosts::wind_column + solves * GpuCosts::wind_solve, cores, is_open);
}

}  // namespace burnscape
