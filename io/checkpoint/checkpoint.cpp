#include "io/checkpoint/checkpoint.hpp"

#include <fmt/format.h>

#include "base/stopwatch.hpp"
#include "comm/collectives.hpp"
#include "io/checkpoint/durable_files.hpp"
#include "io/tables/text_output.hpp"
#include "model/case.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

/// The version covers state.json, the logs, and the order of batches and passes that task numbers refer to.
/// Version 1 differs in that state.json has no seal and no `numerics`, that scenarios' numbers have 16 bits,
/// and that tiles are not in byte planes.
constexpr int checkpoint_format_version = 2;

fs::path checkpoint_file(const fs::path& output_folder) {
  return checkpoint_folder(output_folder) / "state.json";
}

Json json_of(const Checkpoint& checkpoint) {
  Json json{{"format_version", checkpoint_format_version},
            {"case", checkpoint.case_id},
            {"ignitions", checkpoint.ignition_id},
            {"overwrites", checkpoint.overwrites},
            {"attempt", checkpoint.attempt},
            {"numerics", checkpoint.numerics},
            {"whole_passes", checkpoint.state.whole_passes},
            {"stage_end", checkpoint.state.stage_end},
            {"left", Json::array()},
            {"logs", Json::array()}};
  for (const Range& run : checkpoint.state.left) json["left"].push_back({run.begin, run.end});
  for (const TallyLog& log : checkpoint.logs)
    json["logs"].push_back({{"file", log.path.string()}, {"bytes", log.bytes}});
  return sealed(json);
}

Checkpoint checkpoint_from(const Json& json) {
  Checkpoint checkpoint{json.at("case"),
                        json.at("ignitions"),
                        json.at("overwrites"),
                        json.at("attempt"),
                        {json.at("whole_passes"), json.at("stage_end")}};
  for (const Json& run : json.at("left")) checkpoint.state.left.push_back({run.at(0), run.at(1)});
  for (const Json& log : json.at("logs"))
    checkpoint.logs.push_back({log.at("file").get<std::string>(), log.at("bytes")});
  checkpoint.numerics = json.value("numerics", checkpoint.logs.empty() ? std::set<int>() : std::set{1});
  return checkpoint;
}

}  // namespace

fs::path checkpoint_folder(const fs::path& output_folder) { return output_folder / ".checkpoint"; }

std::optional<Checkpoint> read_checkpoint(const fs::path& output_folder) {
  const fs::path path = checkpoint_file(output_folder);
  const Json json = read_json(path);
  if (std::error_code unreachable; json.empty() && !fs::exists(path, unreachable)) return std::nullopt;
  const auto damaged = [&] {
    return InputError("the checkpoint's " + path.string() +
                      " is damaged; restore it, or start afresh with --overwrite");
  };
  try {
    const int version = json.at("format_version");
    if (version > checkpoint_format_version)
      throw InputError(
          path.string() +
          " is from a later burnscape, or is damaged; use that one, or start afresh with --overwrite");
    if (is_altered(json) || json.contains("seal") != (version > 1)) throw damaged();
    return checkpoint_from(json);
  } catch (const Json::exception&) {
    throw damaged();
  }
}

void remove_checkpoint(const fs::path& output_folder) {
  // Errors are ignored, because an earlier attempt may still be writing in the folder.
  std::error_code ignored;
  fs::remove(checkpoint_file(output_folder), ignored);
  fs::remove_all(checkpoint_folder(output_folder), ignored);
}

Checkpoint take_over(const fs::path& output_folder, Checkpoint checkpoint) {
  constexpr const char* stem = "attempt-";
  const fs::path folder = checkpoint_folder(output_folder);
  checkpoint.attempt = unique_name(stem);
  make_folder(folder / checkpoint.attempt);
  replace_json(checkpoint_file(output_folder), json_of(checkpoint), folder / checkpoint.attempt);

  std::set<fs::path> named;
  for (const TallyLog& log : checkpoint.logs) named.insert(folder / log.path);
  std::error_code ignored;
  for (const fs::path& earlier : std::vector<fs::path>(fs::directory_iterator(folder, ignored), {})) {
    if (!earlier.filename().string().starts_with(stem) || earlier.filename() == checkpoint.attempt) continue;
    for (const fs::path& left : std::vector<fs::path>(fs::directory_iterator(earlier, ignored), {})) {
      if (!named.contains(left)) fs::remove_all(left, ignored);
    }
    fs::remove(earlier, ignored);
  }
  return checkpoint;
}

FolderCheckpointLog::FolderCheckpointLog(Communicator& comm, const fs::path& output_folder,
                                         const Checkpoint& taken)
    : comm_(comm),
      output_folder_(output_folder),
      folder_(checkpoint_folder(output_folder)),
      committed_(checkpoint_from(Json::parse(broadcast(comm, json_of(taken).dump())))),
      inherited_logs_(committed_.logs.size()) {
  // Opening verifies the inherited logs, so damage is reported before any more fires burn.
  agree_on_errors(comm, [&] { std::ignore = open_tally(0); });
}

fs::path FolderCheckpointLog::log_name(int rank) const {
  return fs::path(committed_.attempt) / fmt::format("rank-{}.log", rank);
}

std::unique_ptr<StoredTally> FolderCheckpointLog::open_tally(int passes) const {
  std::vector<TallyLog> logs;
  for (std::size_t index = comm_.rank(); index < inherited_logs_; index += comm_.size())
    logs.push_back({folder_ / committed_.logs[index].path, committed_.logs[index].bytes});
  if (committed_bytes_ > 0) logs.push_back({folder_ / log_name(comm_.rank()), committed_bytes_});
  return open_logs(std::move(logs), passes);
}

void FolderCheckpointLog::append(const Tally& tally, int stage_end, int threads) {
  const Stopwatch watch;
  const Bytes entries = log_entries_of(tally, stage_end, threads);
  if (entries.empty()) return;
  const fs::path path = folder_ / log_name(comm_.rank());
  const std::scoped_lock lock(appending_);
  std::ofstream file(path, std::ios::binary | std::ios::app);
  file.write(reinterpret_cast<const char*>(entries.data()), std::ssize(entries));
  finish_writing(file, path);
  appended_bytes_ += entries.size();
  seconds_spent_ += watch.seconds();
}

void FolderCheckpointLog::commit(const RunState& state) {
  const Stopwatch watch;
  agree_on_errors(comm_, [&] {
    if (appended_bytes_ > committed_bytes_) flush_to_disk(folder_ / log_name(comm_.rank()));
  });
  Checkpoint next = committed_;
  next.state = state;
  next.logs.resize(inherited_logs_);
  const std::vector<std::uint64_t> sizes = all_gather_one(comm_, appended_bytes_);
  for (int rank = 0; rank < comm_.size(); ++rank) {
    if (sizes[rank] > 0) next.logs.push_back({log_name(rank), sizes[rank]});
  }
  if (next.logs.size() > inherited_logs_) next.numerics.insert(numerics_version);
  on_root(comm_, [&] {
    const FolderLock lock(output_folder_);
    require_current();
    flush_to_disk(attempt_folder());
    replace_json(checkpoint_file(output_folder_), json_of(next), attempt_folder());
  });
  committed_ = std::move(next);
  committed_bytes_ = appended_bytes_;
  seconds_spent_ += watch.seconds();
}

void FolderCheckpointLog::roll_back() {
  if (appended_bytes_ == committed_bytes_) return;
  const fs::path path = folder_ / log_name(comm_.rank());
  std::error_code error;
  fs::resize_file(path, committed_bytes_, error);
  if (error) throw RunError(fmt::format("cannot write {} ({})", path.string(), error.message()));
  appended_bytes_ = committed_bytes_;
}

void FolderCheckpointLog::require_current() const {
  const std::optional<Checkpoint> stored = read_checkpoint(output_folder_);
  if (stored && stored->attempt == committed_.attempt) return;
  throw RunError(fmt::format("a later run has taken over {}{}, so this one ends", output_folder_.string(),
                             stored ? "" : ", or its checkpoint has been removed"));
}

}  // namespace burnscape
