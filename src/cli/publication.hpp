#pragma once

#include "cli/opened_case.hpp"
#include "core/wind_field.hpp"
#include "io/output/json_file.hpp"
#include "io/output/output_folder.hpp"

namespace burnscape {

/// All ranks' hold on the output folder. Every call is collective.
class Publication {
 public:
  Publication(const Invocation& call, const OpenedCase& opened, const std::string& command,
              std::vector<std::string> files);

  /// Whether the folder holds a command's finished work on this case.
  [[nodiscard]] bool holds_finished(const std::string& command) const;
  /// The place in which to write.
  std::filesystem::path begin_writing();
  void publish();

 private:
  const Invocation& call_;
  std::unique_ptr<OutputFolder> folder_;  ///< On the root only.
};

struct PhaseSeconds {
  double read = 0;
  double wind = 0;
  double fire = 0;
  double write = 0;
};

/// The part of summary.json that every command has.
Json summary_of(const Invocation& call, const PhaseSeconds& seconds, const WindStatistics& wind);

}  // namespace burnscape
