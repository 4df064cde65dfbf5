#pragma once

#include <fstream>
#include <optional>

#include "service/job.hpp"
#include "service/refusal.hpp"

namespace burnscape {

/// The parts of one submission, written to a folder as they arrive. The folder goes with this, unless it has
/// been moved.
class Upload {
 public:
  static constexpr int max_files = 500;

  Upload(JobFolder folder, std::uint64_t max_bytes);
  ~Upload();
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;

  // These return false when no more should be read. After a lesser fault they read on, so that the sender
  // hears of it.
  bool begin_part(const std::string& field, const std::string& file_name);
  bool add(std::string_view bytes);

  /// Throws the first Refusal. Returns a job with a name, and a deadline that counts from its submission.
  Job finish(bool is_whole);
  [[nodiscard]] const JobFolder& folder() const { return folder_; }

 private:
  void open_file(const std::string& name);
  void close_file();

  JobFolder folder_;
  std::uint64_t max_bytes_;
  std::uint64_t bytes_ = 0;
  int parts_ = 0;
  std::ofstream file_;
  std::vector<std::string> cases_;
  std::optional<std::string> deadline_;
  std::optional<Refusal> refusal_;
};

}  // namespace burnscape
