#pragma once

#include <string>
#include <vector>

namespace burnscape {

std::vector<std::string> current_environment();

/// A ChildResult says how a child process ended.
struct ChildResult {
  bool started = false;
  int status = -1;     ///< The exit status, or -1 if the child did not start or a signal ended it.
  std::string output;  ///< Standard output and standard error, interleaved.

  [[nodiscard]] bool succeeded() const { return status == 0; }
};

/// Runs a program from the PATH and waits for it, with no shell and none of this process's files and sockets.
ChildResult run_child(std::vector<std::string> arguments, std::vector<std::string> environment);

/// Quotes a word, where needed, so that a POSIX shell reads it literally.
std::string shell_quoted(const std::string& word);

}  // namespace burnscape
