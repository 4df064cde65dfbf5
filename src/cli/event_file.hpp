#pragma once

#include <fstream>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "base/errors.hpp"
#include "base/observer.hpp"
#include "base/stopwatch.hpp"

namespace burnscape {

/// The file of `--events`, to which a command appends one JSON object a line, for other programs to read.
/// docs/commands.md gives the format. A write that fails is ignored, so that it cannot end a run.
class EventFile final : public Observer {
 public:
  /// Writes nothing if the path is empty.
  explicit EventFile(std::string path = "") : path_(std::move(path)) {}

  /// Opens the file and writes the format's version. Only the root rank calls this.
  void open();

  void begin(Phase phase, const std::string& description) override;
  void advance(double fraction_done) override;
  void warn(const std::string& message) override;
  /// Also writes on a rank that has not opened the file, since the root cannot report another rank's abort.
  void error(const std::string& message, ExitStatus status);

 private:
  void append(const nlohmann::ordered_json& event);

  std::string path_;
  std::ofstream file_;
  const char* phase_name_ = phase_names.front();
  double fraction_written_ = 0;
  Stopwatch since_written_;
};

}  // namespace burnscape
