#pragma once

#include <stop_token>

#include "service/job_board.hpp"
#include "service/scheduler.hpp"

namespace burnscape {

/// Launches and watches attempts, and deletes removed jobs, until a stop is requested. Attempts then run on.
void run_dispatcher(const std::stop_token& stop, JobBoard& board, Scheduler& scheduler,
                    const std::string& program);

}  // namespace burnscape
