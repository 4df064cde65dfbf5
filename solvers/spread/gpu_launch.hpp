#pragma once

#include "solvers/spread/gpu_engine.hpp"
#include "solvers/spread/gpu_link_store.hpp"

namespace burnscape {

/// A GpuRoom counts how often the first window, and the first room for cells, have been doubled.
struct GpuRoom {
  int wider = 0;
  int larger = 0;

  friend bool operator==(GpuRoom, GpuRoom) = default;
};

/// A GpuTask is a batch, or what is left of one, that waits for a GPU.
struct GpuTask {
  FireBatch batch;
  std::shared_ptr<const SpreadProblem> problem;
  GpuRoom room;

  void grow_after(GpuEnd end) { ++(end == GpuEnd::left_window ? room.wider : room.larger); }
};

/// A GpuWorkspace is what all launches of an engine share. Tiles of ground and of links may each take a
/// quarter of the device's bytes, and burning fires three eighths. The rest is for a launch's own arrays.
class GpuWorkspace {
 public:
  GpuWorkspace(Gpu& device, const GpuSettings& chosen, SpreadProblems all, BurnOptions wanted);

  Gpu& gpu;
  const GpuSettings settings;
  const SpreadProblems problems;
  const BurnOptions options;
  const Box grid = problems.front().landscape->grid().box();
  const bool evaluates_weather = has_device_weather(problems.front());
  std::vector<Tally> tallies;  ///< Each thread has one.
  GpuGrounds grounds;
  GpuLinkStore links;

  [[nodiscard]] std::size_t burning_bytes() const { return settings.bytes / 8 * 3; }
  [[nodiscard]] std::size_t launch_bytes() const { return settings.bytes / 8; }
  [[nodiscard]] std::size_t cells_in(GpuRoom room) const {
    return std::size_t{settings.first_cells} << room.larger;
  }
  /// Returns how many cells a window extends beyond ignitions that burn for some seconds.
  [[nodiscard]] int reach_in(GpuRoom room, double burning_s) const;

  /// The next two throw DeviceFull.
  const GpuStencils& stencils();
  /// Returns the memory in which fires burn. A kernel that `needs_zeros` gets them, and must leave them.
  std::byte* burning_memory(std::size_t bytes, bool needs_zeros);

 private:
  std::optional<GpuStencils> stencils_;
  Buffer<std::byte> burning_;
  bool holds_zeros_ = true;
};

/// A GpuLaunch gathers tasks with one room for cells, and takes them through one launch of a kernel. Its
/// functions are called in this order. Only `start` and `collect` need the device to be idle.
class GpuLaunch {
 public:
  virtual ~GpuLaunch() = default;

  std::vector<GpuTask> tasks;

  /// Takes a task, unless the launch would then be too large for the device.
  virtual bool add(GpuTask& task) = 0;
  virtual void prepare() = 0;
  /// Starts the kernel. If this throws DeviceFull, no fire has burned.
  virtual void start() = 0;
  /// Reads the results, and returns the fires that outgrew their room, with more.
  virtual std::vector<GpuTask> collect() = 0;
  /// Adds the other fires to the tallies.
  virtual void report() = 0;
};

std::unique_ptr<GpuLaunch> make_lanes_launch(GpuWorkspace& workspace, GpuWork width);
std::unique_ptr<GpuLaunch> make_front_launch(GpuWorkspace& workspace);

/// Returns how many batches, or for the front kernel how many fires, a device burns at once.
int resident_blocks(const Gpu& gpu, GpuWork work);

}  // namespace burnscape
