#include "service/drafts.hpp"

#include <map>

namespace burnscape {

std::string Drafts::keep(const JobFolder& upload, const std::string& replaced) {
  trim(max_drafts - 1);
  const std::scoped_lock lock(mutex_);
  std::string id = upload.path.filename();
  std::filesystem::rename(upload.path, folder_ / id);
  if (const std::optional<JobFolder> earlier = find(replaced)) std::filesystem::remove_all(earlier->path);
  return id;
}

std::optional<JobFolder> Drafts::find(const std::string& id) const {
  const bool is_id =
      !id.empty() && id.size() <= 32 && id.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_id && std::filesystem::exists(folder_ / id) ? std::optional(JobFolder{folder_ / id})
                                                        : std::nullopt;
}

void Drafts::trim(std::size_t count) {
  using std::filesystem::file_time_type;
  const std::scoped_lock lock(mutex_);
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  std::multimap<file_time_type, std::filesystem::path, std::greater<>> newest_first;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored))
    newest_first.emplace(entry.last_write_time(), entry.path());
  for (std::size_t place = 0; const auto& [made, path] : newest_first) {
    if (place++ >= count || made < file_time_type::clock::now() - std::chrono::days(1))
      std::filesystem::remove_all(path, ignored);
  }
}

}  // namespace burnscape
