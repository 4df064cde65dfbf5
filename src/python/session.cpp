#include "python/session.hpp"

#include "base/threads.hpp"
#include "launch/machine_limits.hpp"

namespace burnscape {
namespace {

Resources resources_of(Communicator& comm, int threads, const std::string& memory, BackendChoice choice,
                       Observer& observer) {
  if (threads == 0) threads = default_threads(usable_cores(), 1);
  const double bytes = quantity_of("memory", memory, Dimension::memory)
                           .value_or(std::max(memory_share_bytes(1), min_default_bytes));
  Backend backend(comm, 0, choice, threads, observer);
  const MemoryPlan plan(static_cast<std::size_t>(bytes), threads,
                        backend.may_use_gpu() ? gpu_driver_bytes : 0);
  return {std::move(backend), plan};
}

}  // namespace

std::optional<double> quantity_of(const char* argument, const std::string& text, Dimension dimension) {
  const std::optional<double> value = parse_quantity(text, dimension);
  if (text.empty() || value > 0) return value;
  throw InputError(fmt::format("{} is '{}'; give a positive number and one of {}", argument, text,
                               usual_units(dimension)));
}

void PolledObserver::begin(Phase /*phase*/, const std::string& description) {
  const std::scoped_lock lock(mutex_);
  progress_ = {description, 0};
}

void PolledObserver::advance(double fraction_done) {
  const std::scoped_lock lock(mutex_);
  progress_.second = fraction_done;
}

PolledObserver::Progress PolledObserver::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

std::vector<std::string> PolledObserver::take_warnings() {
  return std::exchange<RecordingObserver>(*this, {}).warnings();
}

Session::Session(int threads, const std::string& memory, BackendChoice backend)
    : context_{alone_, resources_of(alone_, threads, memory, backend, observer_), observer_} {}

void Session::restart(const std::string& deadline) {
  is_stopped_ = false;
  context_.since_start = {};
  context_.stop = {is_stopped_, context_.since_start, quantity_of("deadline", deadline, Dimension::time)};
}

std::timed_mutex& Session::hdf5_mutex() {
  static std::timed_mutex mutex;
  return mutex;
}

}  // namespace burnscape
