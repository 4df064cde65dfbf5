#pragma once

#include <filesystem>
#include <memory>

#include "tally/checkpoint_log.hpp"

/// A file to which one rank appends what its fires burn. Entries are never changed, and each carries a
/// digest.
namespace burnscape {

/// Only so many bytes of it count; what follows was never committed.
struct TallyLog {
  std::filesystem::path path;
  std::uint64_t bytes = 0;
};

/// The entries that stand for a tally. Any thread may make them.
std::vector<char> log_entries_of(const Tally& tally, int stage_end);

/// Gives up if any entry is missing or damaged.
void verify_log(const TallyLog& log);

/// What some logs hold of the stages up to `whole_passes`. It keeps their index in memory, and reads on
/// demand.
std::unique_ptr<StoredTally> open_logs(std::vector<TallyLog> logs, int whole_passes);

}  // namespace burnscape
