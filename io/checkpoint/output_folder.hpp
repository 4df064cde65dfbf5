#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace burnscape {

/// What one command leaves in a folder, and for which case.
struct Work {
  std::string command;
  std::string case_id;      ///< Of the settings and the landscape, which all commands share.
  std::string ignition_id;  ///< Empty for the commands that read no ignitions.
  std::vector<std::string> files;
  bool complete = true;  ///< False for a map that a deadline cut short, and while files are being moved in.
};

/// Guards an output folder. Files are written out of sight and moved in only when all are whole, and a record
/// in the folder says whose they are. One process makes one of these, with the folder locked, for each step.
class OutputFolder {
 public:
  /// Refuses a folder that, without `overwrite`, holds other work. Changes nothing.
  OutputFolder(std::filesystem::path folder, Work work, bool overwrite);

  /// Whether the folder holds all of a command's files on this case; and those of its finished work.
  [[nodiscard]] bool holds(const std::string& command) const;
  [[nodiscard]] bool holds_finished(const std::string& command) const;
  void require_writable() const;
  /// Refuses the folder if one of a command's files is no longer as it was written.
  void require_unaltered(const std::string& command) const;

  /// Moves the work's files in.
  void publish(const std::filesystem::path& staging);

 private:
  void read_record();
  void write_record(const std::filesystem::path& staging) const;
  [[nodiscard]] bool holds_other_case() const;
  void require_unclaimed() const;

  std::filesystem::path folder_;
  Work work_;
  std::map<std::string, Work> recorded_;        ///< By command.
  std::map<std::string, std::string> digests_;  ///< By file. Release 1 recorded none.
  bool is_record_damaged_ = false;
};

}  // namespace burnscape
