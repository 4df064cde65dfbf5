#include "run/gpu_access.hpp"

#include "base/errors.hpp"
#include "comm/collectives.hpp"

namespace burnscape {
namespace {

/// The rest of a GPU's memory is left for the driver.
constexpr double usable_share_of_memory = 0.85;

}  // namespace

GpuAccess::GpuAccess(Communicator& comm, int rank_on_node, BackendChoice choice, int threads)
    : is_forced_(choice == BackendChoice::cuda) {
  std::vector<GpuId> own;
  agree_on_errors(comm, [&] {
    const GpuCensus census = find_gpus();
    fault_ = census.why_none;
    if (census.devices.empty() && is_forced_)
      throw InputError("--backend cuda finds no GPU (" + fault_ + "); use --backend cpu or auto");
    if (census.devices.empty()) return;
    device_ = rank_on_node % static_cast<int>(census.devices.size());
    own = {census.devices[device_]};
  });
  // Under SLURM's --gpus-per-task every rank calls its own GPU device 0, so only UUIDs tell who shares one.
  const std::vector<GpuId> ids = all_gather(comm, own);
  if (!own.empty()) sharers_ = static_cast<int>(std::ranges::count(ids, own.front()));
  devices_ = static_cast<int>(std::set(ids.begin(), ids.end()).size());
  cores_per_device_ = std::max(1, sum_over_ranks(comm, own.empty() ? 0 : threads) / std::max(devices_, 1));
}

Gpu* GpuAccess::acquire(Communicator& comm, const std::vector<Trial>& trials, Observer& observer) {
  const std::unique_ptr<Communicator> alone = comm.split(comm.rank());
  // Ranks that share a GPU all measure its free memory before any of them takes some.
  agree_on_errors(comm, [&] { open_and_try({}, *alone); });
  agree_on_errors(comm, [&] { open_and_try(trials, *alone); });
  const std::vector<int> has_gpu = all_gather_one(comm, gpu_ ? 1 : 0);
  const auto with_gpu = std::ranges::count(has_gpu, 1);
  std::string note;
  if (with_gpu == comm.size()) {
    name_ = "cuda";
    note = concat("using ", gpu_->driver().name(), ", with ",
                  format_size(static_cast<double>(gpu_->budget_bytes())), " of its memory");
  } else {
    if (with_gpu > 0 || name_ != "cpu") name_ = "mixed";
    note = concat("using the CPU", with_gpu > 0 ? " on " + counted(comm.size() - with_gpu, "rank") : "", ": ",
                  broadcast(comm, fault_, static_cast<int>(std::ranges::find(has_gpu, 0) - has_gpu.begin())));
  }
  if (std::exchange(last_note_, note) != note) observer.note(note);
  return gpu_.get();
}

void GpuAccess::open_and_try(const std::vector<Trial>& trials, Communicator& alone) {
  if (!fault_.empty()) return;
  try {
    if (!gpu_) gpu_ = std::make_unique<Gpu>(open_gpu(device_), usable_share_of_memory / sharers_);
    for (const Trial trial : trials) {
      if (passed_.insert(trial).second) run_trial(*gpu_, trial, alone);
    }
    return;
  } catch (const std::bad_alloc&) {
    fault_ = "it has too little free memory";
  } catch (const std::runtime_error& error) {
    fault_ = error.what();
  }
  gpu_.reset();
  fault_ = concat("GPU ", device_, " cannot be used, because ", fault_);
  if (is_forced_) throw RunError(fault_ + "; use --backend cpu");
}

}  // namespace burnscape
