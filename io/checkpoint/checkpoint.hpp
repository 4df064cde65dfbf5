#pragma once

#include "io/checkpoint/json_file.hpp"
#include "io/checkpoint/tally_log.hpp"

namespace burnscape {

/// A Checkpoint is the content of state.json, the one record of an unfinished run. Logs that it does not
/// name, and bytes beyond those that it counts, were never committed and are ignored.
struct Checkpoint {
  std::string case_id;
  std::string ignition_id;
  bool overwrites = false;  ///< The run began with --overwrite, so it may replace what the folder holds.
  std::string
      attempt;  ///< The folder name of the one attempt (launch of the run) that may change the record.
  RunState state;
  std::vector<TallyLog> logs;  ///< Their paths are relative to the checkpoint's folder.
};

std::filesystem::path checkpoint_folder(const std::filesystem::path& output_folder);
std::filesystem::path checkpoint_file(const std::filesystem::path& output_folder);

/// Returns a folder's checkpoint, if it has one. Throws an InputError if it is damaged, or of a later format.
std::optional<Checkpoint> read_checkpoint(const std::filesystem::path& output_folder);

Json json_of(const Checkpoint& checkpoint);
Checkpoint checkpoint_from(const Json& json);

/// Removes state.json first, so that logs which a kill leaves behind are ignored.
void remove_checkpoint(const std::filesystem::path& output_folder);

}  // namespace burnscape
