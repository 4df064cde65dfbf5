#pragma once

#include "base/observer.hpp"
#include "comm/communicator.hpp"
#include "kernels/device/executor.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

enum class BackendChoice { automatic, cpu, cuda };

/// A Backend is the hardware that one rank computes on. Ranks need not agree, as every back end gives the
/// same answer.
class Backend {
 public:
  /// Uses the CPU.
  explicit Backend(int threads = 1) : threads_(threads) {}
  /// Collective. Assigns a node's GPUs to its ranks in turn. Each rank checks its GPU against the CPU on a
  /// small batch.
  Backend(Communicator& comm, int rank_on_node, BackendChoice choice, int threads, Observer& observer);

  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] bool has_gpu() const { return gpu_ != nullptr; }
  /// Returns the whole job's back end: "cpu", "cuda", or "mixed" when only some ranks have a GPU.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Collective. Returns an executor on the GPU if there is one and `bytes` fit it, and otherwise on the CPU.
  [[nodiscard]] Executor executor_for(Communicator& comm, std::size_t bytes, const std::string& work,
                                      Observer& observer) const;
  /// Chooses the engine for each scenario, by its method and by whether its weather changes.
  [[nodiscard]] std::unique_ptr<SpreadEngine> make_engine(const SpreadProblems& problems, BurnOptions options,
                                                          Observer& observer) const;

 private:
  /// These two return why the rank has no GPU, if it has none.
  std::string open_device(int rank_on_node, BackendChoice choice);
  /// Drops the GPU if `work` throws for a fault of the device.
  std::string try_device(BackendChoice choice, const std::function<void()>& work);

  int threads_;
  int device_ = 0;
  std::unique_ptr<Gpu> gpu_;
  std::size_t gpu_bytes_ = 0;  ///< This rank's share of its GPU's memory.
  std::string name_ = "cpu";
};

}  // namespace burnscape
