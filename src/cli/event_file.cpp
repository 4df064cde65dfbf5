#include "cli/event_file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace burnscape {

void EventFile::open() {
  if (path_.empty()) return;
  file_.open(path_, std::ios::app);
  if (!file_)
    throw InputError(fmt::format("--events {} cannot be written ({})", path_, std::strerror(errno)));
  append({{"event", "start"}, {"format_version", 1}});
}

void EventFile::begin(Phase phase, const std::string& description) {
  phase_name_ = phase_names.at(static_cast<std::size_t>(phase));
  fraction_written_ = 0;
  append({{"event", "progress"}, {"phase", phase_name_}, {"done", 0}, {"description", description}});
}

void EventFile::advance(double fraction_done) {
  // The step bounds a phase at 1,000 lines, however long it takes.
  constexpr double min_step = 0.001;
  constexpr double min_interval_s = 0.5;
  const double done = std::min(fraction_done, 1.0);
  if (done >= fraction_written_ + min_step && since_written_.seconds() > min_interval_s) {
    fraction_written_ = done;
    since_written_.lap();
    append({{"event", "progress"}, {"phase", phase_name_}, {"done", done}});
  }
}

void EventFile::warn(const std::string& message) { append({{"event", "warning"}, {"message", message}}); }

void EventFile::error(const std::string& message, ExitStatus status) {
  if (!file_.is_open() && !path_.empty()) file_.open(path_, std::ios::app);
  nlohmann::ordered_json event{
      {"event", "error"}, {"status", static_cast<int>(status)}, {"message", message}};
  // GDAL and HDF5 give a failed write's errno only as the C library's text, which our messages quote.
  if (message.find(std::strerror(ENOSPC)) != std::string::npos) event["cause"] = "disk_full";
  append(event);
}

void EventFile::append(const nlohmann::ordered_json& event) {
  if (!file_.is_open()) return;
  // A disk that was full may have room again.
  file_.clear();
  // One write carries the whole line. Messages quote users' files, so bytes that are not UTF-8 are replaced.
  file_ << event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n' << std::flush;
}

}  // namespace burnscape
