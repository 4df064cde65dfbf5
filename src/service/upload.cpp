#include "service/upload.hpp"

#include <utility>
#include "base/quantity.hpp"
#include "base/units.hpp"
#include "io/tables/text_file.hpp"
#include "service/json_text.hpp"

namespace burnscape {

namespace fs = std::filesystem;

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
    throw Refusal(
        422, "'", name.substr(0, 255),
        "' is no name for a file; use a relative path of up to 255 bytes of UTF-8, without .. : or \\");
  }
  const fs::path target = folder_.inputs() / path;
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  if (error == std::errc::no_space_on_device) throw cannot_store(ENOSPC);
  if (error || fs::exists(target))
    throw Refusal(422, name, " is sent twice, or is also a folder; send each file once");
  file_.open(target, std::ios::binary);
  if (!file_) throw cannot_store(errno);
  if (const std::string extension = extension_of({name}); extension == ".yaml" || extension == ".yml")
    cases_.push_back(name);
}

bool Upload::begin_part(const std::string& field, const std::string& file_name) {
  if (++parts_ > max_files + 1) {
    refusal_.emplace(413, "the limit is ", max_files, " files a job");
    return false;
  }
  if (refusal_) return true;
  try {
    close_file();
    if (field == "files") {
      open_file(file_name);
    } else if (field != "deadline" || std::exchange(deadline_, "")) {
      throw Refusal(422, "the field '", field.substr(0, 60),
                    "' is unknown or repeated; send `files`, and one `deadline`");
    }
  } catch (const Refusal& refusal) {
    refusal_ = refusal;
  }
  return true;
}

bool Upload::add(std::string_view bytes) {
  bytes_ += bytes.size();
  if (bytes_ > max_bytes_) {
    refusal_.emplace(413, "the limit is ", format_size(static_cast<double>(max_bytes_)), " a job");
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
  if (refusal_) throw Refusal(*refusal_);
  if (!is_whole) throw Refusal(400, "the form is cut short or malformed");
  close_file();
  if (cases_.size() != 1)
    throw Refusal(422, "exactly one of the files must be the .yaml case, and ", cases_.size(), " are");
  const double allowed_s = parse_quantity(trimmed(deadline_.value_or("")), Dimension::time).value_or(0);
  if (allowed_s < 1 || allowed_s > 366 * units::day)
    throw Refusal(422, "deadline is '", deadline_.value_or(""),
                  "'; give a time from 1 s to 366 d, as in 10 min");
  const double now_s = seconds_since_1970();
  return {.id = folder_.path.filename(),
          .name = cases_.front(),
          .submitted_s = now_s,
          .deadline_s = now_s + allowed_s};
}

}  // namespace burnscape
