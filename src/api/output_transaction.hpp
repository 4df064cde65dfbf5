#pragma once

#include "api/inputs.hpp"
#include "io/checkpoint/folder_checkpoint_log.hpp"
#include "io/checkpoint/output_folder.hpp"

namespace burnscape {

/// All ranks' hold on the output folder. Every call is collective.
class OutputTransaction {
 public:
  /// Refuses a folder that cannot be written or that, without --overwrite, holds other work. Changes nothing.
  OutputTransaction(const Invocation& call, const OpenedCase& opened, const std::string& command,
                    std::vector<std::string> files);
  /// Takes away what was never published.
  ~OutputTransaction();
  OutputTransaction(const OutputTransaction&) = delete;
  OutputTransaction& operator=(const OutputTransaction&) = delete;

  [[nodiscard]] std::uint64_t case_id() const { return case_id_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// Whether the folder holds a command's files on this case.
  [[nodiscard]] bool holds(const std::string& command) const;
  /// Whether it holds this run, finished, and is not to be overwritten.
  [[nodiscard]] bool is_done() const { return is_done_; }

  /// Makes this attempt the owner of the folder's run, which it begins or resumes. Null if that has been
  /// finished.
  FolderCheckpointLog* begin_run();
  /// After a failure: a run that has nothing to resume from does not keep its claim.
  void drop_run_without_work();

  /// The place in which to write.
  std::filesystem::path begin_writing();
  void publish(bool complete = true);

 private:
  /// What the root sees in the folder now.
  struct Look {
    OutputFolder results;
    std::optional<Checkpoint> own_checkpoint;
    bool other_checkpoint = false;
  };
  [[nodiscard]] Look look() const;
  [[nodiscard]] bool is_done(const Look& seen) const;

  const Invocation& call_;
  const InputWatch& inputs_;
  std::uint64_t case_id_;
  std::filesystem::path folder_;
  Work work_;
  bool is_done_ = false;
  bool folder_was_there_ = true;
  std::unique_ptr<FolderCheckpointLog> checkpoint_log_;
  std::filesystem::path staging_;
};

}  // namespace burnscape
