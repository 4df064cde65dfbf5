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
};

/// Guards an output folder. Files are written beside it out of sight and moved in only when all are whole,
/// and a record in the folder says whose they are. Only one rank makes one of these.
class OutputFolder {
 public:
  /// Refuses a folder that cannot be written or that, without `overwrite`, holds other work. Changes nothing.
  OutputFolder(std::filesystem::path folder, Work work, bool overwrite);
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  /// Whether the folder holds a command's finished work on this case.
  [[nodiscard]] bool holds_finished(const std::string& command) const;

  /// Makes the place in which this attempt writes its files.
  std::filesystem::path begin_writing();
  void publish();

 private:
  void read_record();
  void write_record() const;
  [[nodiscard]] bool holds_other_case() const;
  void require_unclaimed() const;
  void require_writable() const;

  std::filesystem::path folder_;
  Work work_;
  std::map<std::string, Work> recorded_;  ///< By command.
  std::filesystem::path staging_;
};

}  // namespace burnscape
