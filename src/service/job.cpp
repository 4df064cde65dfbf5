#include "service/job.hpp"

#include <chrono>

#include <fmt/chrono.h>

#include "service/json_text.hpp"

namespace burnscape {
namespace {

std::string in_utc(double seconds) {
  return fmt::format("{:%FT%T}Z", fmt::gmtime(static_cast<std::time_t>(std::llround(seconds))));
}

nlohmann::json unless_empty(const std::string& text) {
  return text.empty() ? nlohmann::json() : nlohmann::json(text);
}

}  // namespace

std::string public_json(const Job& job) {
  const std::int64_t in_case = job.estimate.size.fires;
  const std::int64_t fires = job.burned_fires > 0 ? job.burned_fires
                             : job.partial        ? std::llround(job.progress * static_cast<double>(in_case))
                                                  : in_case;
  return json_text({{"id", job.id},
                    {"name", job.name},
                    {"state", job.state},
                    {"partial", job.partial},
                    {"progress", job.partial ? job.progress : std::round(1000 * job.progress) / 1000},
                    {"submitted", in_utc(job.submitted_s)},
                    {"deadline", in_utc(job.deadline_s)},
                    {"feasible", job.feasible},
                    {"estimated_finish", in_utc(job.finish_s)},
                    {"estimated_seconds", std::round(10 * job.estimated_run_s) / 10},
                    {"seconds", std::round(10 * job.run_s) / 10},
                    {"fires", fires},
                    {"fires_in_case", in_case},
                    {"compared_with", unless_empty(job.other)},
                    {"warnings", job.warnings},
                    {"attempts", job.attempts},
                    {"worker", unless_empty(job.worker)},
                    {"error", unless_empty(job.error)},
                    {"outputs", job.outputs}});
}

double seconds_since_1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

bool is_disk_full(const std::filesystem::path& folder) {
  constexpr std::uintmax_t min_free_bytes = 2'000'000;
  std::error_code ignored;
  return std::filesystem::space(folder, ignored).available < min_free_bytes;
}

}  // namespace burnscape
