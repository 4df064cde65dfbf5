#pragma once

#include <functional>

#include "comm/communicator.hpp"

namespace burnscape {

/// Runs `job` on `ranks` threads that stand for the ranks of a job, which exercises every exchange where
/// there is no MPI. Rethrows the first exception that any of them threw.
void run_as_thread_ranks(int ranks, const std::function<void(Communicator&)>& job);

}  // namespace burnscape
