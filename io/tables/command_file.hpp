#pragma once

#include "io/tables/text_file.hpp"

namespace burnscape {

/// A RunCommand is one line of a command file, which tells FARSITE, MTT or FlamMap the files of a run. The
/// paths are as the line has them.
struct RunCommand {
  int line = 0;
  std::string landscape;
  std::string run_file;
  std::string ignition;  ///< These two are empty if the run has none.
  std::string barrier;
};

/// Reads lines of `LANDSCAPE RUN_FILE [IGNITION BARRIER] OUTPUTS TYPE`. Returns none for any other text.
std::vector<RunCommand> parse_command_file(const std::string& text);

}  // namespace burnscape
