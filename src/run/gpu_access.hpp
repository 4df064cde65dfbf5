#pragma once

#include <set>

#include "run/backend.hpp"
#include "run/gpu_trials.hpp"

namespace burnscape {

/// A GpuAccess is one rank's claim on a GPU, in a job in which some rank has one.
class GpuAccess {
 public:
  /// Collective. It opens no device.
  GpuAccess(Communicator& comm, int rank_on_node, BackendChoice choice, int threads);

  /// Returns why no rank has a GPU, or nothing if one has.
  [[nodiscard]] std::optional<std::string> why_none() const {
    return devices_ == 0 ? std::optional(fault_) : std::nullopt;
  }
  [[nodiscard]] bool is_forced() const { return is_forced_; }
  [[nodiscard]] bool is_open() const { return gpu_ != nullptr; }
  /// Returns the number of GPUs in the job, and of the cores that each would replace.
  [[nodiscard]] int devices() const { return devices_; }
  [[nodiscard]] int cores_per_device() const { return cores_per_device_; }
  [[nodiscard]] const std::string& backend_name() const { return name_; }

  /// Collective. Opens the GPU, and runs the trials that it has not yet passed. If it fails one, this returns
  /// null from then on, or under `--backend cuda` throws.
  Gpu* acquire(Communicator& comm, const std::vector<Trial>& trials, Observer& observer);

 private:
  void open_and_try(const std::vector<Trial>& trials, Communicator& alone);

  bool is_forced_;
  int device_ = 0;
  int sharers_ = 1;  ///< The ranks that have this rank's GPU.
  int devices_ = 0;
  int cores_per_device_ = 1;
  std::string fault_;  ///< Why this rank has no GPU, if it has none.
  std::unique_ptr<Gpu> gpu_;
  std::set<Trial> passed_;
  std::string name_ = "cpu";
  std::string last_note_;
};

}  // namespace burnscape
