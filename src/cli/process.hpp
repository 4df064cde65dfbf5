#pragma once

#include <atomic>
#include <string>
#include <vector>

/// This process's dealings with the operating system.
namespace burnscape {

/// From now on SIGUSR1, SIGTERM and SIGINT only raise the flag; a second SIGINT ends the process.
const std::atomic<bool>& catch_stop_signals();
/// For a command that has nothing to save. A signal that has already come now takes effect.
void release_stop_signals();

/// Refuses a process that srun started as one of several, where MPI has made each of them a world of one.
void require_one_world(int ranks);

/// What this process may count on, of the memory that SLURM or the machine gives its node.
std::size_t memory_share_bytes(int ranks_on_node);
std::size_t peak_memory_bytes();
/// Gives the system back the memory that one phase has freed, before the next takes its own.
void return_freed_memory();

/// Where the kernel has Landlock, this thread and those that it starts can from now on open no connection,
/// and no file but the folder's and the system's own.
void confine_process(const std::string& folder);

}  // namespace burnscape
