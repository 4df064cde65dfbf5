#pragma once

#include <functional>

#include "comm/communicator.hpp"

namespace burnscape {

/// Runs `job` on `ranks` threads that act as the ranks of one communicator, which exercises every exchange
/// without MPI. Rethrows the first exception that any of the threads threw.
void run_as_thread_ranks(int ranks, const std::function<void(Communicator&)>& job);

}  // namespace burnscape
