#include "io/output/output_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "core/errors.hpp"
#include "io/output/json_file.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

constexpr const char* record_name = ".burnscape.json";
constexpr int record_format_version = 1;
constexpr const char* way_out = "; choose another folder with -o, or replace it with --overwrite";

bool is_present(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

void flush_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY);
  const bool flushed = descriptor >= 0 && fsync(descriptor) == 0;
  const int cause = errno;
  if (descriptor >= 0) close(descriptor);
  if (!flushed) give_up("cannot write ", path.string(), " (", std::strerror(cause), ")");
}

/// GIS programs keep statistics and pyramids beside a raster, and would show them for its successor.
void remove_with_sidecars(const fs::path& path) {
  for (const char* suffix : {"", ".aux.xml", ".ovr"}) fs::remove(path.string() + suffix);
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder, Work work, bool overwrite)
    : folder_(std::move(folder)), work_(std::move(work)) {
  try {
    read_record();
    if (!overwrite) require_unclaimed();
    if (overwrite || !holds_finished(work_.command)) require_writable();
  } catch (const fs::filesystem_error& error) {
    refuse("-o ", folder_.string(), " cannot be used (", error.code().message(), "); choose another folder");
  }
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
}

void OutputFolder::read_record() {
  const Json record = read_json(folder_ / record_name);
  try {
    if (record.value("format_version", 0) != record_format_version) return;
    for (const auto& [command, entry] : record.at("work").items()) {
      recorded_[command] = {command, entry.at("case"), entry.at("ignitions"), entry.at("files")};
    }
  } catch (const Json::exception&) {
    // With a damaged record the files are nobody's, and are protected as such.
    recorded_.clear();
  }
}

void OutputFolder::write_record() const {
  Json record{{"format_version", record_format_version}, {"work", Json::object()}};
  for (const auto& [command, work] : recorded_) {
    record["work"][command] = {
        {"case", work.case_id}, {"ignitions", work.ignition_id}, {"files", work.files}};
  }
  write_json(staging_ / record_name, record);
  fs::rename(staging_ / record_name, folder_ / record_name);
}

bool OutputFolder::holds_other_case() const {
  return std::ranges::any_of(recorded_, [&](const auto& entry) {
    const Work& held = entry.second;
    return held.case_id != work_.case_id ||
           (held.command == work_.command && held.ignition_id != work_.ignition_id);
  });
}

bool OutputFolder::holds_finished(const std::string& command) const {
  const auto held = recorded_.find(command);
  return held != recorded_.end() && !holds_other_case() &&
         std::ranges::all_of(held->second.files,
                             [&](const std::string& name) { return is_present(folder_ / name); });
}

void OutputFolder::require_unclaimed() const {
  if (holds_other_case()) refuse(folder_.string(), " holds the results of another case", way_out);
  for (const std::string& name : work_.files) {
    const bool ours = std::ranges::any_of(
        recorded_, [&](const auto& entry) { return std::ranges::count(entry.second.files, name) > 0; });
    if (!ours && is_present(folder_ / name))
      refuse(folder_.string(), " holds a ", name, " that is not from this case", way_out);
  }
}

void OutputFolder::require_writable() const {
  fs::path existing = fs::absolute(folder_);
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (!fs::is_directory(existing) || access(existing.c_str(), W_OK | X_OK) != 0) {
    refuse("-o ", folder_.string(), ": ", existing.string(),
           " is not a folder that you can write to; choose another");
  }
}

fs::path OutputFolder::begin_writing() {
  std::error_code error;
  fs::create_directories(folder_, error);
  std::string name = (folder_ / ".partial-XXXXXX").string();
  if (error || mkdtemp(name.data()) == nullptr) {
    give_up("cannot write in ", folder_.string(), " (", error ? error.message() : std::strerror(errno), ")");
  }
  staging_ = name;
  return staging_;
}

void OutputFolder::publish() {
  for (const std::string& name : work_.files) flush_to_disk(staging_ / name);
  // Old files go first and the record next, so whenever this stops, what is there belongs to the record.
  if (holds_other_case()) {
    for (const auto& [command, held] : std::exchange(recorded_, {})) {
      for (const std::string& name : held.files) remove_with_sidecars(folder_ / fs::path(name).filename());
    }
  }
  for (const std::string& name : recorded_[work_.command].files)
    remove_with_sidecars(folder_ / fs::path(name).filename());
  for (const std::string& name : work_.files) remove_with_sidecars(folder_ / name);
  recorded_[work_.command] = work_;
  write_record();
  for (const fs::directory_entry& written : fs::directory_iterator(staging_)) {
    fs::rename(written.path(), folder_ / written.path().filename());
  }
}

}  // namespace burnscape
