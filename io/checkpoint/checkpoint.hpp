#pragma once

#include <mutex>
#include <set>

#include "comm/communicator.hpp"
#include "io/checkpoint/tally_log.hpp"

namespace burnscape {

/// A Checkpoint is the content of state.json, the one record of an unfinished run. Logs that it does not
/// name, and bytes beyond those that it counts, were never committed and are ignored.
struct Checkpoint {
  std::string case_id;
  std::string ignition_id;
  bool overwrites = false;  ///< The run began with --overwrite, so it may replace what the folder holds.
  /// This is the folder name of the one attempt (launch of the run) that may change the record.
  std::string attempt;
  RunState state;
  std::vector<TallyLog> logs;  ///< Their paths are relative to the checkpoint's folder.
  std::set<int> numerics;      ///< Each `numerics_version` that has burned some of the logs' fires.
};

std::filesystem::path checkpoint_folder(const std::filesystem::path& output_folder);

/// Returns a folder's checkpoint, if it has one. Throws an InputError if it is damaged, or of a later format.
std::optional<Checkpoint> read_checkpoint(const std::filesystem::path& output_folder);

/// Removes state.json first, so that logs which a kill leaves behind are ignored.
void remove_checkpoint(const std::filesystem::path& output_folder);

/// Makes a new attempt the owner of a checkpoint, and removes the files that earlier attempts never
/// committed. One process calls this, with the output folder locked.
Checkpoint take_over(const std::filesystem::path& output_folder, Checkpoint checkpoint);

/// A FolderCheckpointLog is the checkpoint log of one attempt at a run. Each rank appends to a file in the
/// attempt's own folder, so an earlier attempt that is still alive spoils nothing, and ends when it next
/// reads state.json.
class FolderCheckpointLog final : public CheckpointLog {
 public:
  /// This is collective, and only the root's `taken` is used. Throws a RunError if a log is damaged.
  FolderCheckpointLog(Communicator& comm, const std::filesystem::path& output_folder,
                      const Checkpoint& taken);

  [[nodiscard]] const RunState& state() const override { return committed_.state; }
  void append(const Tally& tally, int stage_end, int threads) override;
  void commit(const RunState& state) override;
  void roll_back() override;
  void require_current() const override;

  /// Returns the time that this rank has spent appending and committing.
  [[nodiscard]] double seconds_spent() const { return seconds_spent_; }
  [[nodiscard]] const std::set<int>& numerics() const { return committed_.numerics; }
  [[nodiscard]] bool holds_work() const { return !committed_.logs.empty(); }
  [[nodiscard]] std::filesystem::path attempt_folder() const { return folder_ / committed_.attempt; }
  /// Verifies and opens this rank's share of the first `passes` passes, at which a stage must have ended.
  [[nodiscard]] std::unique_ptr<StoredTally> open_tally(int passes) const;

 private:
  [[nodiscard]] std::filesystem::path log_name(int rank) const;

  Communicator& comm_;
  std::filesystem::path output_folder_;
  std::filesystem::path folder_;
  Checkpoint committed_;
  std::size_t inherited_logs_;  ///< The number of logs from earlier attempts, which the ranks share out.
  std::mutex appending_;
  double seconds_spent_ = 0;
  std::uint64_t appended_bytes_ = 0;
  std::uint64_t committed_bytes_ = 0;
};

}  // namespace burnscape
