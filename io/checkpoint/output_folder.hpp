#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace burnscape {

/// A Work lists the files that one command leaves in an output folder, and identifies their case.
struct Work {
  std::string command;
  std::string case_id;      ///< The fingerprint of the settings and landscape, which all commands share.
  std::string ignition_id;  ///< This is empty for the commands that read no ignitions.
  std::vector<std::string> files;
  bool complete = true;  ///< This is false for a map that a deadline cut short, and while files move in.
};

/// An OutputFolder guards a folder of results. Files are staged elsewhere and moved in when all are whole,
/// and .burnscape.json records their case. One process makes it anew for each step, with the folder locked.
class OutputFolder {
 public:
  /// Throws an InputError if the folder holds other work and `overwrite` is false. Changes nothing on disk.
  OutputFolder(std::filesystem::path folder, Work work, bool overwrite);

  /// Returns whether the folder holds all of a command's files for this case, finished or not.
  [[nodiscard]] bool holds(const std::string& command) const;
  [[nodiscard]] bool holds_finished(const std::string& command) const;
  void require_writable() const;
  /// Throws an InputError if one of a command's files has changed since it was written.
  void require_unaltered(const std::string& command) const;

  /// Returns the names of the files that a command has left in a folder. Throws InputError if it has left
  /// none.
  static std::vector<std::string> files_of(const std::filesystem::path& folder, const std::string& command);

  /// Moves the work's files in from `staging`, and records them.
  void publish(const std::filesystem::path& staging);

 private:
  void read_record();
  void write_record(const std::filesystem::path& staging) const;
  [[nodiscard]] bool holds_other_case() const;
  void require_unclaimed() const;

  std::filesystem::path folder_;
  Work work_;
  std::map<std::string, Work> recorded_;        ///< The key is the command.
  std::map<std::string, std::string> digests_;  ///< The key is the file name. Release 1 recorded none.
  bool is_record_damaged_ = false;
};

}  // namespace burnscape
