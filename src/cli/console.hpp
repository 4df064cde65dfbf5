#pragma once

#include <spdlog/fwd.h>

#include <memory>

#include <vector>
#include "base/observer.hpp"
#include "base/stopwatch.hpp"

namespace burnscape {

/// "3.2 s", "4 min 10 s", "2 h 05 min".
std::string format_duration(double seconds);

/// Progress on standard error: a bar on a terminal, and plain lines in a log.
class Console final : public Observer {
 public:
  enum class Verbosity { silent, warnings_only, full };

  explicit Console(Verbosity verbosity);

  void begin(const std::string& phase) override;
  void advance(double fraction_done) override;
  void still_burning(std::int64_t cells) override;
  void note(const std::string& message) override;
  void warn(const std::string& message) override;

  /// From now on a file holds the share done and the phase, unless its name is empty.
  void keep_progress_in(const std::string& path) { progress_path_ = path; }

  /// Prints on standard output, if the voice is full.
  void report(const std::string& text);
  /// Prints whatever the voice.
  void error(const std::string& message);

  [[nodiscard]] const std::string& phase() const { return phase_; }

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void show(const std::string& status, double fraction_done);
  void erase_bar();
  void write_progress(double fraction_done);

  std::vector<std::string> warnings_;

  Verbosity verbosity_;
  bool on_terminal_;
  std::shared_ptr<spdlog::logger> log_;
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
