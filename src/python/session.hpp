#pragma once

#include <mutex>

#include "api/study.hpp"
#include "base/quantity.hpp"
#include "comm/mpi_world.hpp"

namespace burnscape {

/// A PolledObserver keeps the latest progress, for another thread to ask for.
class PolledObserver final : public RecordingObserver {
 public:
  using Progress = std::pair<std::string, double>;

  void begin(Phase phase, const std::string& description) override;
  void advance(double fraction_done) override;
  [[nodiscard]] Progress progress() const;
  /// Returns the warnings so far, and forgets them.
  std::vector<std::string> take_warnings();

 private:
  mutable std::mutex mutex_;
  Progress progress_;
};

/// A Session is the Context of one Python caller: one rank, which never starts MPI. One thread at a time may
/// `work` in it, while another reads its progress or stops it.
class Session {
 public:
  /// 0 threads and an empty `memory` stand for the command's defaults.
  Session(int threads, const std::string& memory, BackendChoice backend);

  /// Readies the session for an operation. `deadline` is a time with its unit, or is empty.
  void restart(const std::string& deadline);
  void stop() { is_stopped_ = true; }
  PolledObserver& observer() { return observer_; }

  /// Returns `operation(context)`. GDAL's errors on this thread stay unprinted meanwhile, as ours quote them.
  /// HDF5 is not thread-safe, so only one session at a time `writes_files`.
  template <class Operation>
  auto work(bool writes_files, Operation operation) {
    const CPLErrorHandlerPusher quiet(CPLQuietErrorHandler);
    std::unique_lock lock(hdf5_mutex(), std::defer_lock);
    while (writes_files && !lock.try_lock_for(std::chrono::milliseconds(50))) context_.stop.throw_if_met();
    return operation(context_);
  }

 private:
  static std::timed_mutex& hdf5_mutex();

  MpiCommunicator alone_;
  PolledObserver observer_;
  std::atomic<bool> is_stopped_ = false;
  Context context_;
};

/// Returns the SI value of an argument such as "2 GB", or nothing if it is empty. Throws InputError unless it
/// is positive.
std::optional<double> quantity_of(const char* argument, const std::string& text, Dimension dimension);

}  // namespace burnscape
