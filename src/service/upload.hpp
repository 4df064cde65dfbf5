#pragma once

#include <fstream>
#include <map>
#include <optional>

#include "service/http_error.hpp"
#include "service/job.hpp"

namespace burnscape {

/// Returns the error for a submission that is larger than --max-upload.
HttpError too_large(std::uint64_t max_bytes);

/// Returns the size of each file below a folder, by its path from there.
std::map<std::string, std::uint64_t> files_below(const std::filesystem::path& folder);

/// An Upload writes the parts of one multipart form to a folder as they arrive. Its destructor deletes the
/// folder, unless the folder has been moved.
class Upload {
 public:
  static constexpr int max_files = 500;

  /// Beside `files` and `without`, which may be repeated, the form may have each of `fields` once.
  Upload(JobFolder folder, std::uint64_t max_bytes, std::vector<std::string> fields);
  ~Upload();
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;

  // These return false to stop reading, when a limit is passed. After any other error they read on, so that
  // the client can receive the response.
  bool begin_part(const std::string& field, const std::string& file_name);
  bool add(std::string_view bytes);
  /// Throws the upload's error, if it has one.
  void finish(bool is_whole);

  /// Returns a field's text, or "" if the form lacks it.
  [[nodiscard]] std::string field(const std::string& name) const;
  [[nodiscard]] const JobFolder& folder() const { return folder_; }

  /// Links in the files of an earlier upload, apart from those that are sent again or named by `without`. Its
  /// case stays out if another is sent.
  void inherit(const std::filesystem::path& inputs);
  /// Links all the files of an earlier upload into a subfolder. Nothing else may have been sent.
  void nest(const std::filesystem::path& inputs, const std::string& subfolder);

  /// Returns the path of the one case among the files.
  [[nodiscard]] std::string case_name() const;
  /// Returns a job with no case yet, whose deadline counts from now. `otherwise` stands for a missing
  /// deadline.
  [[nodiscard]] Job job(const std::string& otherwise = "") const;

 private:
  void open_file(const std::string& name);
  void close_file();
  void link(const std::filesystem::path& source, const std::string& name) const;

  JobFolder folder_;
  std::uint64_t max_bytes_;
  std::vector<std::string> allowed_fields_;
  std::uint64_t bytes_ = 0;
  int parts_ = 0;
  int files_ = 0;
  std::ofstream file_;
  std::vector<std::string> cases_;
  std::multimap<std::string, std::string> fields_;
  std::string* open_field_ = nullptr;
  std::optional<HttpError> error_;
};

}  // namespace burnscape
