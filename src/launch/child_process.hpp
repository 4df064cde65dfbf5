#pragma once

#include <string>
#include <vector>

namespace burnscape {

std::vector<std::string> current_environment();

struct ChildResult {
  bool started = false;
  int status = -1;     ///< -1 if a signal ended it.
  std::string output;  ///< Both of its streams.

  [[nodiscard]] bool succeeded() const { return status == 0; }
};

/// Runs a program from the PATH, with no shell, and with none of this process's files and sockets.
ChildResult run_child(std::vector<std::string> arguments, std::vector<std::string> environment);

/// A word that the shell takes as it stands.
std::string shell_quoted(const std::string& word);

}  // namespace burnscape
