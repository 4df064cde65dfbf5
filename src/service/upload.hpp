#pragma once

#include <fstream>
#include <optional>

#include "service/http_error.hpp"
#include "service/job.hpp"

namespace burnscape {

/// Returns the error for a submission that is larger than --max-upload.
HttpError too_large(std::uint64_t max_bytes);

/// An Upload writes the parts of one multipart submission to a folder as they arrive. Its destructor deletes
/// the folder, unless the folder has been moved.
class Upload {
 public:
  static constexpr int max_files = 500;

  Upload(JobFolder folder, std::uint64_t max_bytes);
  ~Upload();
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;

  // These return false to stop reading, when a limit is passed. After any other error they read on, so that
  // the client can receive the response.
  bool begin_part(const std::string& field, const std::string& file_name);
  bool add(std::string_view bytes);

  /// Returns the job, whose deadline counts from now, or throws the upload's error.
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
  std::optional<HttpError> error_;
};

}  // namespace burnscape
