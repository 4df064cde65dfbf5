#include "api/output_transaction.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "io/case/resolved_case.hpp"
#include "io/checkpoint/durable_files.hpp"
#include "io/results/qgis_style.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

std::uint64_t id_of(const OpenedCase& opened) {
  const Grid& grid = opened.grid();
  Digest digest;
  digest.add(settings_digest(opened.settings))
      .add(opened.scan.landscape_digest)
      .add(Cell{grid.columns, grid.rows});
  digest.add(grid.cell_m).add(grid.north_west.x).add(grid.north_west.y).add_text(grid.crs_wkt);
  for (const auto& [number, stations] : opened.stations) {
    if (opened.stations.size() > 1) digest.add(number);
    for (const Station& station : stations) {
      digest.add(station.place.x)
          .add(station.place.y)
          .add(station.height_m)
          .add(narrow(station.velocity_ms))
          .add(station.radius_m);
    }
  }
  return digest.add(opened.raster_digest).value();
}

std::vector<std::string> with_styles(std::vector<std::string> files) {
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (files[index].ends_with(".tif")) files.push_back(style_path_of(files[index]));
  }
  return files;
}

std::string id_of_ignitions(const OpenedCase& opened) {
  return opened.fires.plan ? fmt::format("{:016x}", opened.fires.digest) : "";
}

}  // namespace

OutputTransaction::OutputTransaction(const Invocation& call, const OpenedCase& opened,
                                     const std::string& command, std::vector<std::string> files)
    : call_(call),
      inputs_(opened.inputs),
      case_id_(broadcast_one(call.world, id_of(opened))),
      folder_(call.options.output_folder),
      work_{command, fmt::format("{:016x}", case_id_), id_of_ignitions(opened),
            with_styles(std::move(files))} {
  on_root(call.world, [&] {
    const FolderLock lock(folder_);
    const Look seen = look();
    is_done_ = is_done(seen);
    is_done_ ? seen.results.require_unaltered("run") : seen.results.require_writable();
    folder_was_there_ = fs::exists(folder_);
  });
  is_done_ = broadcast_one(call.world, is_done_ ? 1 : 0) != 0;
}

OutputTransaction::~OutputTransaction() {
  if (!call_.world.is_root()) return;
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
  // This fails unless it is empty.
  if (!folder_was_there_) fs::remove(folder_, ignored);
}

OutputTransaction::Look OutputTransaction::look() const {
  const bool overwrite = call_.options.overwrite;
  std::optional<Checkpoint> saved;
  bool is_other = false;
  try {
    saved = read_checkpoint(folder_);
    is_other = saved && (saved->case_id != work_.case_id ||
                         (!work_.ignition_id.empty() && saved->ignition_id != work_.ignition_id));
  } catch (const ExpectedError&) {
    if (!overwrite) throw;
    is_other = true;
  }
  if (is_other && !overwrite)
    refuse(folder_.string(),
           " holds an unfinished run of another case; choose another folder with -o, or replace it with "
           "--overwrite");
  if (is_other) saved.reset();
  return {
      OutputFolder(folder_, work_, overwrite || (saved && saved->overwrites && !work_.ignition_id.empty())),
      saved, is_other};
}

bool OutputTransaction::is_done(const Look& seen) const {
  return work_.command == "run" && !call_.options.overwrite && !seen.own_checkpoint &&
         seen.results.holds_finished("run");
}

bool OutputTransaction::holds(const std::string& command) const {
  bool held = false;
  on_root(call_.world, [&] { held = look().results.holds(command); });
  return broadcast_one(call_.world, held ? 1 : 0) != 0;
}

FolderCheckpointLog* OutputTransaction::begin_run() {
  if (is_done_) return nullptr;
  Checkpoint taken;
  on_root(call_.world, [&] {
    make_folder(folder_);
    const FolderLock lock(folder_);
    const Look seen = look();
    if (is_done(seen)) return;
    const bool overwrite = call_.options.overwrite;
    if (overwrite) remove_checkpoint(folder_);
    const Checkpoint fresh{work_.case_id, work_.ignition_id, overwrite};
    taken = take_over(folder_, overwrite ? fresh : seen.own_checkpoint.value_or(fresh));
  });
  if (broadcast_one(call_.world, taken.attempt.size()) == 0) return nullptr;
  checkpoint_log_ = std::make_unique<FolderCheckpointLog>(call_.world, folder_, taken);
  return checkpoint_log_.get();
}

void OutputTransaction::drop_run_without_work() {
  on_root(call_.world, [&] {
    const FolderLock lock(folder_);
    checkpoint_log_->require_current();
    if (!checkpoint_log_->holds_work()) remove_checkpoint(folder_);
  });
}

fs::path OutputTransaction::begin_writing() {
  on_root(call_.world, [&] {
    if (checkpoint_log_) checkpoint_log_->require_current();
    staging_ =
        checkpoint_log_ ? checkpoint_log_->attempt_folder() / "results" : folder_ / unique_name(".partial-");
    make_folder(staging_);
  });
  return broadcast(call_.world, staging_.string());
}

void OutputTransaction::publish(bool complete) {
  work_.complete = complete;
  on_root(call_.world, [&] {
    const FolderLock lock(folder_);
    if (checkpoint_log_) checkpoint_log_->require_current();
    inputs_.require_unchanged();
    Look seen = look();
    seen.results.publish(staging_);
    if (seen.other_checkpoint || (checkpoint_log_ && complete)) remove_checkpoint(folder_);
  });
}

}  // namespace burnscape
