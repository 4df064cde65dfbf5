#pragma once

#include "api/inputs.hpp"
#include "api/options.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/checkpoint/output_folder.hpp"

namespace burnscape {

/// Collective. Returns the fingerprint of the settings and of the values read, apart from the ignitions.
std::uint64_t case_id_of(Communicator& comm, const Inputs& inputs);

/// An OutputTransaction stages a command's files, and then publishes them in the output folder all at once.
/// Without an output folder it does nothing. Every call is collective.
class OutputTransaction {
 public:
  /// Refuses a folder that cannot be written or that, without `overwrite`, holds other work. Changes nothing.
  OutputTransaction(Communicator& comm, const Inputs& inputs, const OutputOptions& output,
                    const std::string& command, std::vector<std::string> files);
  /// This is for work that has no landscape, or several. The watch must outlive the transaction.
  OutputTransaction(Communicator& comm, const InputWatch& watch, const OutputOptions& output, Work work);
  /// Removes any files that were staged and never published.
  ~OutputTransaction();
  OutputTransaction(const OutputTransaction&) = delete;
  OutputTransaction& operator=(const OutputTransaction&) = delete;

  /// Returns whether the folder holds a command's files for this case.
  [[nodiscard]] bool holds(const std::string& command) const;
  /// Returns whether the folder holds this run, finished, and is not to be overwritten.
  [[nodiscard]] bool is_done() const { return is_done_; }

  /// Makes this attempt the owner of the folder's run, which it begins or resumes. Returns null if the run is
  /// finished. There must be a folder.
  FolderCheckpointLog* begin_run();
  /// Removes the checkpoint of a failed run if it holds no work, so that another case may use the folder.
  void drop_run_without_work();

  /// Returns the folder in which to stage the files, which is empty if there is no output folder.
  std::filesystem::path begin_writing();
  /// A run that is not `complete` keeps its checkpoint, so that it can be extended.
  void publish(bool complete = true);

 private:
  /// A FolderState is what the root finds in the output folder at one time.
  struct FolderState {
    OutputFolder results;
    std::optional<Checkpoint> own_checkpoint;
    bool other_checkpoint = false;
    bool is_done = false;
  };
  [[nodiscard]] FolderState inspect() const;

  Communicator& comm_;
  const InputWatch& watch_;
  std::filesystem::path folder_;
  bool overwrite_;
  Work work_;
  bool is_done_ = false;
  bool folder_was_there_ = true;
  std::unique_ptr<FolderCheckpointLog> checkpoint_log_;
  std::filesystem::path staging_;
};

}  // namespace burnscape
