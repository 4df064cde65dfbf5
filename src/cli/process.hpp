#pragma once

#include <atomic>
#include <string>

#include "api/context.hpp"
#include "cli/command_line.hpp"
#include "comm/mpi_world.hpp"

/// These functions fit this process to the operating system, the node and the scheduler.
namespace burnscape {

/// Makes SIGUSR1, SIGTERM and SIGINT only set the returned flag. A second SIGINT ends the process.
const std::atomic<bool>& catch_stop_signals();
/// Restores the signals' default action, for a command that has nothing to save. A signal that has already
/// come takes effect.
void release_stop_signals();

/// Refuses a process that srun started as one of several, where MPI has made each of them a world of one.
void require_one_world(int ranks);

/// Collective. Returns this rank's threads, GPU and memory: what the flags ask for, or its share of the node.
Resources choose_resources(MpiWorld& world, const Flags& flags, Observer& observer);

/// Confines this thread, and those that it starts, with Landlock if the kernel has it. They can then open no
/// connection, and no file but the folder's and the system's own.
void confine_process(const std::string& folder);

}  // namespace burnscape
