#pragma once

#include <string>

/// The cost model by which `--backend auto` chooses between a GPU and the cores beside it, once for the wind
/// and once for the fires. It needs no device, and so can decide before one is opened.
namespace burnscape {

/// A FireLoad is the size of the fires that one GPU, or the cores beside it, would burn.
struct FireLoad {
  double fires = 0;
  double cells_per_fire = 0;
  double land_cells = 0;
  int link_sets = 0;     ///< The steady weathers in which fires can burn in lanes. It is 0 if they cannot.
  bool changes = false;  ///< The weather changes while fires burn.
  bool is_recorded_on_host = false;  ///< The products need each fire's own cells.
  bool is_automaton = false;
  std::string why_cpu_only;  ///< This is empty if a GPU can burn them.
};

/// A DeviceChoice says where some work would be faster, and why.
struct DeviceChoice {
  bool takes_gpu = false;
  std::string reason;
};

/// Both take the cores that share one GPU, and whether it has been opened.
DeviceChoice choose_for_fires(const FireLoad& load, int cores, bool is_open);
/// `columns` are those of all the solves together.
DeviceChoice choose_for_wind(double columns, double solves, int cores, bool is_open);

}  // namespace burnscape
