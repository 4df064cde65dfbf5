#include "io/checkpoint/output_folder.hpp"

#include <unistd.h>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "io/checkpoint/durable_files.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

constexpr const char* record_name = ".burnscape.json";
constexpr int record_format_version = 1;

/// Returns whether two commands' files can conflict. Later runs read those of a calibration or a climate, so
/// those stay apart.
bool are_related(const std::string& command, const std::string& other) {
  const auto is_apart = [](const std::string& name) { return name == "calibrate" || name == "climate"; };
  return command == other || (!is_apart(command) && !is_apart(other));
}

bool is_present(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

/// GIS programs keep statistics and pyramids beside a raster, and would show them for its replacement.
void remove_sidecars(const fs::path& path) {
  for (const char* suffix : {".aux.xml", ".ovr"}) fs::remove(path.string() + suffix);
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder, Work work, bool overwrite)
    : folder_(std::move(folder)), work_(std::move(work)) {
  try {
    read_record();
    if (!overwrite) require_unclaimed();
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("-o {} cannot be used ({}); choose another folder", folder_.string(),
                                 error.code().message()));
  }
}

std::vector<std::string> OutputFolder::files_of(const fs::path& folder, const std::string& command) {
  const OutputFolder held(folder, {}, true);
  if (!held.recorded_.contains(command))
    throw InputError(fmt::format("{} holds no results of `burnscape {}`", folder.string(), command));
  return held.recorded_.at(command).files;
}

void OutputFolder::read_record() {
  const Json record = read_json(folder_ / record_name);
  try {
    is_record_damaged_ = is_altered(record) || (record.empty() && is_present(folder_ / record_name));
    if (is_record_damaged_ || record.value("format_version", 0) != record_format_version) return;
    digests_ = record.value("digests", digests_);
    for (const auto& [command, entry] : record.at("work").items()) {
      recorded_[command] = {command, entry.at("case"), entry.at("ignitions"), entry.at("files"),
                            entry.at("complete")};
    }
  } catch (const Json::exception&) {
    // With a damaged record no file is known to be from this case, so all are protected from replacement.
    recorded_.clear();
    is_record_damaged_ = true;
  }
}

void OutputFolder::write_record(const fs::path& staging) const {
  Json record{{"format_version", record_format_version}, {"work", Json::object()}};
  for (const auto& [command, work] : recorded_) {
    record["work"][command] = {{"case", work.case_id},
                               {"ignitions", work.ignition_id},
                               {"files", work.files},
                               {"complete", work.complete}};
    for (const std::string& name : work.files) {
      if (digests_.contains(name)) record["digests"][name] = digests_.at(name);
    }
  }
  replace_json(folder_ / record_name, sealed(record), staging);
}

bool OutputFolder::holds_other_case() const {
  return std::ranges::any_of(recorded_, [&](const auto& entry) {
    const Work& held = entry.second;
    return are_related(held.command, work_.command) &&
           (held.case_id != work_.case_id ||
            (held.command == work_.command && held.ignition_id != work_.ignition_id));
  });
}

bool OutputFolder::holds_finished(const std::string& command) const {
  return holds(command) && recorded_.at(command).complete;
}

bool OutputFolder::holds(const std::string& command) const {
  const auto held = recorded_.find(command);
  return held != recorded_.end() && !holds_other_case() &&
         std::ranges::all_of(held->second.files,
                             [&](const std::string& name) { return fs::exists(folder_ / name); });
}

void OutputFolder::require_unclaimed() const {
  const std::string remedy = "; choose another folder with -o, or replace it with --overwrite";
  if (holds_other_case()) throw InputError(folder_.string() + " holds the results of another case" + remedy);
  for (const std::string& name : work_.files) {
    const bool ours = std::ranges::any_of(
        recorded_, [&](const auto& entry) { return std::ranges::count(entry.second.files, name) > 0; });
    if (ours || !is_present(folder_ / name)) continue;
    if (is_record_damaged_)
      throw InputError((folder_ / record_name).string() +
                       " is damaged, so nothing says whose the results there are" + remedy);
    throw InputError(
        fmt::format("{} holds a {} that is not from this case{}", folder_.string(), name, remedy));
  }
}

void OutputFolder::require_unaltered(const std::string& command) const {
  for (const std::string& name : recorded_.at(command).files) {
    const auto digest = digests_.find(name);
    std::error_code unreadable;
    if (digest != digests_.end() ? digest->second == digest_of_file(folder_ / name)
                                 : fs::file_size(folder_ / name, unreadable) > 0 && !unreadable)
      continue;
    throw InputError((folder_ / name).string() +
                     " has been damaged or changed since it was written; --overwrite writes it again");
  }
}

void OutputFolder::require_writable() const {
  fs::path existing = fs::absolute(folder_);
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (fs::is_directory(existing) && access(existing.c_str(), W_OK | X_OK) == 0) return;
  throw InputError(fmt::format("-o {}: {} is not a folder that you can write to; choose another",
                               folder_.string(), existing.string()));
}

void OutputFolder::publish(const fs::path& staging) {
  for (const std::string& name : work_.files) flush_to_disk(staging / name);
  // If the process is killed at any step, every file in the folder is whole and from the recorded case.
  const bool same_case = !holds_other_case();
  for (const auto& [command, held] : recorded_) {
    if (!are_related(command, work_.command)) continue;
    for (const std::string& name : held.files) {
      if (same_case && (command != work_.command || std::ranges::count(work_.files, name) > 0)) continue;
      fs::remove(folder_ / fs::path(name).filename());
      remove_sidecars(folder_ / fs::path(name).filename());
    }
  }
  if (!same_case)
    std::erase_if(recorded_, [&](const auto& entry) { return are_related(entry.first, work_.command); });
  if (!recorded_.contains(work_.command) || recorded_[work_.command].files != work_.files) {
    (recorded_[work_.command] = work_).complete = false;
    write_record(staging);
  }
  for (const std::string& name : work_.files) {
    // Styles get no digest, because users edit them, nor does result.nc, which is a link to result.h5.
    if (!name.ends_with(".qml") && !fs::is_symlink(staging / name))
      digests_[name] = digest_of_file(staging / name);
    remove_sidecars(folder_ / name);
    move_file(staging / name, folder_ / name);
  }
  recorded_[work_.command] = work_;
  write_record(staging);
}

}  // namespace burnscape
