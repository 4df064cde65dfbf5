#pragma once

#include <stop_token>

#include "service/job_board.hpp"
#include "service/scheduler.hpp"

namespace burnscape {

/// Launches and watches attempts, and clears removed jobs away, until it is asked to stop. Attempts outlive
/// it.
void run_dispatcher(const std::stop_token& stop, JobBoard& board, Scheduler& scheduler,
                    const std::string& program);

}  // namespace burnscape
