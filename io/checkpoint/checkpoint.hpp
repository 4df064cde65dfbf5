#pragma once

#include "io/checkpoint/json_file.hpp"
#include "io/checkpoint/tally_log.hpp"

namespace burnscape {

/// The one record of an unfinished run. Logs that it does not name, and bytes beyond those that it counts,
/// are nobody's.
struct Checkpoint {
  std::string case_id;
  std::string ignition_id;
  bool overwrites = false;  ///< The run began with --overwrite, so it may replace what the folder holds.
  std::string attempt;      ///< The only one that may change it.
  RunState state;
  std::vector<TallyLog> logs;  ///< With paths from the checkpoint's folder.
};

std::filesystem::path checkpoint_folder(const std::filesystem::path& output_folder);
std::filesystem::path checkpoint_file(const std::filesystem::path& output_folder);

/// Nothing if there is none. Refuses one that is damaged, or of a later format.
std::optional<Checkpoint> read_checkpoint(const std::filesystem::path& output_folder);

Json json_of(const Checkpoint& checkpoint);
Checkpoint checkpoint_from(const Json& json);

/// The record goes first, so that what a kill leaves behind is nobody's.
void remove_checkpoint(const std::filesystem::path& output_folder);

}  // namespace burnscape
