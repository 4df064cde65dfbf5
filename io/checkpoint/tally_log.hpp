#pragma once

#include <filesystem>
#include <memory>

#include "comm/communicator.hpp"
#include "tally/checkpoint_log.hpp"

namespace burnscape {

/// A TallyLog is a file to which one rank appends what its fires burn, in entries that carry a digest and
/// never change. Only its first `bytes` bytes were committed, and any that follow are ignored.
struct TallyLog {
  std::filesystem::path path;
  std::uint64_t bytes = 0;
};

/// Encodes a tally as log entries, marked with the number of passes that will be complete when its stage
/// ends. Any thread may call this.
Bytes log_entries_of(const Tally& tally, int stage_end, int threads = 1);

/// Opens the entries of some logs whose mark is at most `whole_passes`. Only an index is kept in memory.
/// Throws a RunError if any entry, of any stage, is missing or damaged.
std::unique_ptr<StoredTally> open_logs(std::vector<TallyLog> logs, int whole_passes);

}  // namespace burnscape
