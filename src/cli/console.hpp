#pragma once

#include "api/context.hpp"
#include "cli/event_file.hpp"

namespace burnscape {

/// A Console shows progress on standard error, as a bar on a terminal and as plain lines in a log. It also
/// feeds the files of `--progress` and `--events`.
class Console final : public RecordingObserver {
 public:
  enum class Verbosity { silent, warnings_only, full };

  explicit Console(Verbosity verbosity);

  void begin(Phase phase, const std::string& description) override;
  void advance(double fraction_done) override;
  void still_burning(std::int64_t cells) override;
  void note(const std::string& message) override;
  void warn(const std::string& message) override;

  /// Keeps the fraction done and the phase's description in a file from now on, unless the path is empty.
  void keep_progress_in(const std::string& path) { progress_path_ = path; }
  EventFile& events() { return events_; }

  /// Prints on standard output, if the verbosity is full.
  void report(const std::string& text);
  /// Prints on standard error, whatever the verbosity.
  void error(const std::string& message, ExitStatus status);

  [[nodiscard]] const std::string& phase() const { return phase_; }

 private:
  void show(const std::string& status, double fraction_done);
  void log(const std::string& line);
  void erase_bar();
  void write_progress(double fraction_done);

  EventFile events_;
  Verbosity verbosity_;
  bool on_terminal_;
  std::string phase_ = "starting";
  Stopwatch in_phase_;
  Stopwatch since_shown_;
  Stopwatch since_advance_;
  double fraction_done_ = 0;
  std::string progress_path_;
  Stopwatch since_written_;
  bool bar_is_shown_ = false;
};

}  // namespace burnscape
