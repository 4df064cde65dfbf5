#include "service/run_events.hpp"

#include <algorithm>
#include <fstream>

#include <nlohmann/json.hpp>

namespace burnscape {

constexpr std::size_t max_message_bytes = 4000;

void add_warnings(const std::filesystem::path& path, std::vector<std::string>& warnings) {
  constexpr std::size_t max_warnings = 50;
  std::ifstream file(path);
  for (std::string line; warnings.size() < max_warnings && std::getline(file, line);) {
    nlohmann::json event = nlohmann::json::parse(line, nullptr, false);
    if (!event.is_object() || event["event"] != "warning" || !event["message"].is_string()) continue;
    const std::string message = event.value("message", "").substr(0, max_message_bytes);
    if (std::ranges::count(warnings, message) == 0) warnings.push_back(message);
  }
}

RunEvents read_events(const std::filesystem::path& path) {
  RunEvents events;
  // The file is polled, so its lines are parsed from the end, only as far as the latest progress.
  for (std::string text = tail_of(path); !text.empty(); text.pop_back()) {
    const std::size_t start = text.rfind('\n') + 1;
    try {
      const nlohmann::json event = nlohmann::json::parse(text.substr(start), nullptr, false);
      const std::string kind = event.is_object() ? event.value("event", "") : "";
      if (kind == "error" && events.error_status == 0)
        events = {.error = event.value("message", "").substr(0, max_message_bytes),
                  .error_status = event.value("status", 0),
                  .met_full_disk = event.value("cause", "") == "disk_full"};
      if (kind == "progress") {
        const auto* name = std::ranges::find(phase_names, event.value("phase", ""));
        if (name != phase_names.end()) events.phase = static_cast<Phase>(name - phase_names.begin());
        events.phase_done = std::clamp(event.value("done", 0.0), 0.0, 1.0);
      }
      if (kind == "progress" || kind == "start") break;
    } catch (const nlohmann::json::type_error&) {
      break;  // The file has a format that this server does not know.
    }
    if (start == 0) break;
    text.resize(start);
  }
  return events;
}

std::string tail_of(const std::filesystem::path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) return "";
  std::string text(std::min<std::size_t>(file.tellg(), max_bytes), ' ');
  file.seekg(-std::ssize(text), std::ios::end).read(text.data(), std::ssize(text));
  return text;
}

}  // namespace burnscape
