#include "service/upload.hpp"

#include <utility>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "io/tables/text_file.hpp"
#include "service/json_text.hpp"

namespace burnscape {

namespace fs = std::filesystem;

HttpError too_large(std::uint64_t max_bytes) {
  return {413, "the limit is {} a job", format_size(static_cast<double>(max_bytes))};
}

Upload::Upload(JobFolder folder, std::uint64_t max_bytes)
    : folder_(std::move(folder)), max_bytes_(max_bytes) {
  fs::create_directories(folder_.inputs());
}

Upload::~Upload() {
  std::error_code ignored;
  fs::remove_all(folder_.path, ignored);
}

void Upload::close_file() {
  if (!file_.is_open()) return;
  file_.close();
  if (!file_) throw cannot_store(errno);
}

void Upload::open_file(const std::string& name) {
  const fs::path path(name);
  const bool has_odd_letter = std::ranges::any_of(
      name, [](unsigned char letter) { return letter < ' ' || letter == '\\' || letter == ':'; });
  const bool is_utf8 = nlohmann::json::parse(json_text(name)) == name;
  if (name.size() > 255 || has_odd_letter || !is_utf8 || path.is_absolute() ||
      std::ranges::count(path, "..") > 0 || !path.has_filename() || path.filename() == ".") {
    throw HttpError(
        422,
        "'{}' is no name for a file; use a relative path of up to 255 bytes of UTF-8, without .. : or \\",
        name.substr(0, 255));
  }
  const fs::path target = folder_.inputs() / path;
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  if (error == std::errc::no_space_on_device) throw cannot_store(ENOSPC);
  if (error || fs::exists(target))
    throw HttpError(422, "{} is sent twice, or is also a folder; send each file once", name);
  file_.open(target, std::ios::binary);
  if (!file_) throw cannot_store(errno);
  if (const std::string extension = extension_of({name}); extension == ".yaml" || extension == ".yml")
    cases_.push_back(name);
}

bool Upload::begin_part(const std::string& field, const std::string& file_name) {
  if (++parts_ > max_files + 1) {
    error_ = HttpError(413, "the limit is {} files a job", max_files);
    return false;
  }
  if (error_) return true;
  try {
    close_file();
    if (field == "files") {
      open_file(file_name);
    } else if (field != "deadline" || std::exchange(deadline_, "")) {
      throw HttpError(422, "the field '{}' is unknown or repeated; send `files`, and one `deadline`",
                      field.substr(0, 60));
    }
  } catch (const HttpError& error) {
    error_ = error;
  }
  return true;
}

bool Upload::add(std::string_view bytes) {
  bytes_ += bytes.size();
  if (bytes_ > max_bytes_) {
    error_ = too_large(max_bytes_);
    return false;
  }
  if (file_.is_open()) {
    file_ << bytes;
  } else if (deadline_ && deadline_->size() < 100) {
    deadline_->append(bytes.substr(0, 100));
  }
  return true;
}

Job Upload::finish(bool is_whole) {
  if (error_) throw HttpError(*error_);
  if (!is_whole) throw HttpError(400, "the form is cut short or malformed");
  close_file();
  if (cases_.size() != 1)
    throw HttpError(422, "exactly one of the files must be the .yaml case, and {} are", cases_.size());
  const double allowed_s = parse_quantity(trimmed(deadline_.value_or("")), Dimension::time).value_or(0);
  if (allowed_s < 1 || allowed_s > 366 * units::day)
    throw HttpError(422, "deadline is '{}'; give a time from 1 s to 366 d, as in 10 min",
                    deadline_.value_or(""));
  const double now_s = seconds_since_1970();
  return {.id = folder_.path.filename(),
          .name = cases_.front(),
          .submitted_s = now_s,
          .deadline_s = now_s + allowed_s};
}

}  // namespace burnscape
