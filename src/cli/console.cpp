#include "cli/console.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>

#include <fmt/format.h>

#include "base/text.hpp"

namespace burnscape {
namespace {

constexpr double seconds_between_bars = 0.1;
constexpr double seconds_between_lines = 10;
constexpr double seconds_between_writes = 0.5;
constexpr double seconds_until_still = 2;
constexpr int bar_width = 30;

}  // namespace

Console::Console(Verbosity verbosity) : verbosity_(verbosity), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::begin(Phase phase, const std::string& description) {
  events_.begin(phase, description);
  phase_ = description;
  write_progress(0);
  in_phase_.lap();
  since_shown_.lap();
  since_advance_.lap();
  fraction_done_ = 0;
  erase_bar();
  if (!on_terminal_) note(description);
}

void Console::advance(double fraction_done) {
  events_.advance(fraction_done);
  fraction_done_ = fraction_done;
  since_advance_.lap();
  if (since_written_.seconds() > seconds_between_writes) write_progress(fraction_done);
  if (verbosity_ != Verbosity::full || fraction_done <= 0) return;
  if (since_shown_.seconds() < (on_terminal_ ? seconds_between_bars : seconds_between_lines)) return;
  const double done = std::min(fraction_done, 1.0);
  show(fmt::format("{:3.0f}%, {} left", 100 * done, format_duration(in_phase_.seconds() * (1 - done) / done)),
       done);
}

/// The fraction done stands still while one large fire burns, so this shows the cells that it has reached.
void Console::still_burning(std::int64_t cells) {
  if (since_advance_.seconds() < seconds_until_still) return;
  if (since_written_.seconds() > seconds_between_writes) write_progress(fraction_done_);
  // In a log, lines come ever less often as a fire goes on.
  const double between_s =
      on_terminal_ ? seconds_between_bars : std::max(seconds_until_still, in_phase_.seconds() / 3);
  if (verbosity_ != Verbosity::full || since_shown_.seconds() < between_s) return;
  show(fmt::format("{:3.0f}% after {}{}", 100 * fraction_done_, format_duration(in_phase_.seconds()),
                   cells > 0 ? "; the fires in hand have reached about " + counted(cells, "cell") : ""),
       fraction_done_);
}

void Console::show(const std::string& status, double fraction_done) {
  since_shown_.lap();
  if (on_terminal_) {
    fmt::print(stderr, "\r{} [{:<{}}] {}\033[K", phase_,
               std::string(std::lround(fraction_done * bar_width), '#'), bar_width, status);
    bar_is_shown_ = true;
  } else {
    log(phase_ + " " + status);
  }
}

void Console::note(const std::string& message) {
  if (verbosity_ == Verbosity::full) log(message);
}

void Console::warn(const std::string& message) {
  if (verbosity_ == Verbosity::silent || !record(message)) return;
  events_.warn(message);
  log("warning: " + message);
}

void Console::report(const std::string& text) {
  if (verbosity_ != Verbosity::full) return;
  erase_bar();
  fmt::print("{}\n", text);
}

void Console::error(const std::string& message, ExitStatus status) {
  events_.error(message, status);
  erase_bar();
  fmt::print(stderr, "burnscape: {}\n", message);
}

/// Prints a line on standard error. Off a terminal, the line begins with the local time.
void Console::log(const std::string& line) {
  erase_bar();
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 16> stamp{};
  if (!on_terminal_) std::strftime(stamp.data(), stamp.size(), "%H:%M:%S ", localtime_r(&now, &local));
  // Unlike fmt::print, fputs does not throw, so a log that cannot be written does not end the run.
  std::fputs((stamp.data() + line + '\n').c_str(), stderr);
}

void Console::erase_bar() {
  if (std::exchange(bar_is_shown_, false)) fmt::print(stderr, "\r\033[K");
}

void Console::write_progress(double fraction_done) {
  since_written_.lap();
  if (!progress_path_.empty()) std::ofstream(progress_path_) << fraction_done << ' ' << phase_ << '\n';
}

}  // namespace burnscape
