#include "cli/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "base/text.hpp"

namespace burnscape {
namespace {

constexpr double seconds_between_bars = 0.1;
constexpr double seconds_between_lines = 10;
constexpr double seconds_between_writes = 0.5;
constexpr double seconds_until_still = 2;
constexpr int bar_width = 30;

}  // namespace

std::string format_duration(double seconds) {
  const std::int64_t whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{:.1f} s", seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

Console::Console(Verbosity verbosity)
    : verbosity_(verbosity),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      log_(std::make_shared<spdlog::logger>("burnscape", std::make_shared<spdlog::sinks::stderr_sink_mt>())) {
  log_->set_pattern(on_terminal_ ? "%v" : "%H:%M:%S %v");
}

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
    log_->info("{} {}", phase_, status);
  }
}

void Console::note(const std::string& message) {
  if (verbosity_ != Verbosity::full) return;
  erase_bar();
  log_->info("{}", message);
}

void Console::warn(const std::string& message) {
  if (verbosity_ == Verbosity::silent || std::ranges::count(warnings_, message) > 0) return;
  warnings_.push_back(message);
  events_.warn(message);
  erase_bar();
  log_->warn("warning: {}", message);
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

void Console::erase_bar() {
  if (std::exchange(bar_is_shown_, false)) fmt::print(stderr, "\r\033[K");
}

void Console::write_progress(double fraction_done) {
  since_written_.lap();
  if (!progress_path_.empty()) std::ofstream(progress_path_) << fraction_done << ' ' << phase_ << '\n';
}

}  // namespace burnscape
