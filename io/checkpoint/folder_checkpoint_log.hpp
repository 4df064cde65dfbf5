#pragma once

#include <mutex>

#include "comm/communicator.hpp"
#include "io/checkpoint/checkpoint.hpp"

namespace burnscape {

/// Makes a new attempt the owner of a checkpoint, and clears away what earlier ones left unfinished. One
/// process calls it, with the output folder locked.
Checkpoint take_over(const std::filesystem::path& output_folder, Checkpoint checkpoint);

/// One attempt at a run. Each of its ranks has a log in a folder of the attempt's own, so an earlier attempt
/// that is still alive can spoil nothing; that one gives up when it next looks at the record.
class FolderCheckpointLog final : public CheckpointLog {
 public:
  /// Collective; only the root's `taken` counts. Gives up if the logs that it names are damaged.
  FolderCheckpointLog(Communicator& comm, const std::filesystem::path& output_folder,
                      const Checkpoint& taken);

  [[nodiscard]] const RunState& state() const override { return committed_.state; }
  void append(const Tally& tally, int stage_end) override;
  void commit(const RunState& state) override;
  void roll_back() override;
  void require_current() const override;

  /// That this rank has spent stowing and committing.
  [[nodiscard]] double seconds_spent() const { return seconds_spent_; }
  [[nodiscard]] bool holds_work() const { return !committed_.logs.empty(); }
  [[nodiscard]] std::filesystem::path attempt_folder() const { return folder_ / committed_.attempt; }
  /// This rank's share of the first passes, with which a stage ended.
  [[nodiscard]] std::unique_ptr<StoredTally> open_tally(int passes) const;

 private:
  [[nodiscard]] std::filesystem::path log_name(int rank) const;
  [[nodiscard]] std::vector<TallyLog> own_share() const;

  Communicator& comm_;
  std::filesystem::path output_folder_;
  std::filesystem::path folder_;
  Checkpoint committed_;
  std::size_t inherited_logs_;
  std::mutex appending_;
  double seconds_spent_ = 0;
  std::uint64_t appended_bytes_ = 0;
  std::uint64_t committed_bytes_ = 0;
};

}  // namespace burnscape
