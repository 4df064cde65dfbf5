#pragma once

#include "base/observer.hpp"
#include "comm/communicator.hpp"
#include "kernels/device/executor.hpp"
#include "plan/device_choice.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

enum class BackendChoice { automatic, cpu, cuda };

class GpuAccess;

/// Returns the size of a job's fires, as the choice of a device needs it.
FireLoad fire_load_of(const SpreadProblems& problems, const BurnOptions& options, std::int64_t fires);

/// Returns the engine of a case's method, on the CPU's threads or, if `gpu` is not null, on that.
std::unique_ptr<SpreadEngine> make_engine(const SpreadProblems& problems, BurnOptions options,
                                          Gpu* gpu = nullptr);

/// A Backend is the hardware that one rank computes on. Ranks need not agree, as every back end gives the
/// same answer. A GPU is opened, and each kind of kernel is tried against the CPU, when work first needs it.
class Backend {
 public:
  /// Uses the CPU.
  explicit Backend(int threads = 1) : threads_(threads) {}
  /// Collective. Assigns a node's GPUs to its ranks in turn.
  Backend(Communicator& comm, int rank_on_node, BackendChoice choice, int threads, Observer& observer);

  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] bool may_use_gpu() const { return access_ != nullptr; }
  /// Returns the job's back end so far: "cpu", "cuda", or "mixed" when only some ranks have used a GPU.
  [[nodiscard]] std::string name() const;

  /// Collective. Returns where to solve the wind, in `bytes` at a time. `columns` counts all ranks' solves.
  [[nodiscard]] Executor executor_for_wind(Communicator& comm, std::size_t bytes, double columns,
                                           double solves, Observer& observer) const;
  /// Collective. Returns the GPU on which to burn a job's fires, or null for the CPU.
  [[nodiscard]] Gpu* gpu_for_fires(Communicator& comm, const SpreadProblems& problems,
                                   const BurnOptions& options, FireLoad load, Observer& observer) const;

 private:
  int threads_;
  std::shared_ptr<GpuAccess> access_;  ///< This is null if no rank has a GPU.
};

}  // namespace burnscape
