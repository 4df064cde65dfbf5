#include "service/upload.hpp"

#include <utility>

#include <fmt/ranges.h>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "io/tables/text_file.hpp"
#include "service/json_text.hpp"

namespace burnscape {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_field_bytes = 300;

bool is_case(const std::string& name) { return is_among(extension_of({name}), {".yaml", ".yml"}); }

HttpError too_many_files() { return {413, "the limit is {} files a job", Upload::max_files}; }

}  // namespace

std::map<std::string, std::uint64_t> files_below(const fs::path& folder) {
  std::map<std::string, std::uint64_t> sizes;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_symlink() && entry.is_regular_file())
      sizes[entry.path().lexically_relative(folder)] = entry.file_size();
  }
  return sizes;
}

HttpError too_large(std::uint64_t max_bytes) {
  return {413, "the limit is {} a job", format_size(static_cast<double>(max_bytes))};
}

Upload::Upload(JobFolder folder, std::uint64_t max_bytes, std::vector<std::string> fields)
    : folder_(std::move(folder)), max_bytes_(max_bytes), allowed_fields_(std::move(fields)) {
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
  if (is_case(name)) cases_.push_back(name);
}

bool Upload::begin_part(const std::string& field, const std::string& file_name) {
  open_field_ = nullptr;
  if (++parts_ > 3 * max_files || (field == "files" && ++files_ > max_files)) {
    error_ = too_many_files();
    return false;
  }
  if (error_) return true;
  try {
    close_file();
    if (field == "files") {
      open_file(file_name);
    } else if (field == "without" ||
               (std::ranges::count(allowed_fields_, field) > 0 && !fields_.contains(field))) {
      open_field_ = &fields_.emplace(field, "")->second;
    } else {
      throw HttpError(422,
                      "the field '{}' is unknown or repeated; send `files`, and at most one of each of `{}`",
                      field.substr(0, 60), fmt::to_string(fmt::join(allowed_fields_, "`, `")));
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
  if (file_.is_open()) file_ << bytes;
  if (open_field_ != nullptr) open_field_->append(bytes.substr(0, max_field_bytes - open_field_->size()));
  return true;
}

void Upload::finish(bool is_whole) {
  if (error_) throw HttpError(*error_);
  if (!is_whole) throw HttpError(400, "the form is cut short or malformed");
  close_file();
  if (fields_.contains("without") && field("from").empty())
    throw HttpError(422, "`without` acts only with `from`");
}

std::string Upload::field(const std::string& name) const {
  const auto found = fields_.find(name);
  return found != fields_.end() ? found->second : "";
}

// No input is ever written to, so jobs can share a file.
void Upload::link(const fs::path& source, const std::string& name) const {
  const fs::path target = folder_.inputs() / name;
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  if (error || fs::exists(target))
    throw HttpError(422, "{} is both a file and a folder; name it in `without`", name);
  fs::create_hard_link(source, target, error);
  if (error) fs::copy_file(source, target);
}

void Upload::inherit(const fs::path& inputs) {
  const bool has_case = !cases_.empty();
  const auto [first, last] = fields_.equal_range("without");
  for (const auto& [name, bytes] : files_below(inputs)) {
    const bool is_left_out =
        std::ranges::find(first, last, name, &decltype(fields_)::value_type::second) != last;
    if (is_left_out || (has_case && is_case(name)) || fs::is_regular_file(folder_.inputs() / name)) continue;
    if (++files_ > max_files) throw too_many_files();
    bytes_ += bytes;
    if (bytes_ > max_bytes_) throw too_large(max_bytes_);
    link(inputs / name, name);
    if (is_case(name)) cases_.push_back(name);
  }
}

void Upload::nest(const fs::path& inputs, const std::string& subfolder) {
  if (files_ > 0 || fields_.contains("without"))
    throw HttpError(422, "a comparison takes its files from its two jobs; send no `files` and no `without`");
  for (const auto& [name, bytes] : files_below(inputs)) link(inputs / name, fs::path(subfolder) / name);
}

std::string Upload::case_name() const {
  if (cases_.size() != 1)
    throw HttpError(422, "exactly one of the files must be the .yaml case, and {} are", cases_.size());
  return cases_.front();
}

Job Upload::job(const std::string& otherwise) const {
  const std::string deadline = fields_.contains("deadline") ? field("deadline") : otherwise;
  const double allowed_s = parse_quantity(trimmed(deadline), Dimension::time).value_or(0);
  if (allowed_s < 1 || allowed_s > 366 * units::day)
    throw HttpError(422, "deadline is '{}'; give a time from 1 s to 366 d, as in 10 min", deadline);
  const double now_s = seconds_since_1970();
  return {.id = folder_.path.filename(), .submitted_s = now_s, .deadline_s = now_s + allowed_s};
}

}  // namespace burnscape
