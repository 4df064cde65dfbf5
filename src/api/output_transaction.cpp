#include "api/output_transaction.hpp"

#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "io/case/resolved_case.hpp"
#include "io/checkpoint/durable_files.hpp"
#include "io/results/geotiff.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> with_styles(std::vector<std::string> files) {
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (files[index].ends_with(".tif")) files.push_back(style_path_of(files[index]));
  }
  return files;
}

/// A calibration tallies other products than a run, so the two must not resume each other's checkpoints.
std::string ignition_id_of(const CaseFires& fires, const std::string& command) {
  if (!fires.plan) return "";
  return fmt::format("{:016x}",
                     command == "run" ? fires.digest : Digest().add(fires.digest).add_text(command).value());
}

}  // namespace

std::uint64_t case_id_of(Communicator& comm, const Inputs& inputs) {
  const Grid& grid = inputs.grid();
  Digest digest;
  digest.add(settings_digest(inputs.settings)).add(inputs.scan.landscape_digest);
  digest.add(Cell{grid.columns, grid.rows});
  digest.add(grid.cell_m).add(grid.north_west.x).add(grid.north_west.y).add_text(grid.crs_wkt);
  inputs.wind.add_stations_to(digest);
  return broadcast_one(comm, digest.add(inputs.raster_digest + inputs.kept_wind.ground_digest).value());
}

OutputTransaction::OutputTransaction(Communicator& comm, const Inputs& inputs, const OutputOptions& output,
                                     const std::string& command, std::vector<std::string> files)
    : OutputTransaction(comm, inputs.watch, output,
                        {command, fmt::format("{:016x}", case_id_of(comm, inputs)),
                         ignition_id_of(inputs.fires, command), std::move(files)}) {}

OutputTransaction::OutputTransaction(Communicator& comm, const InputWatch& watch, const OutputOptions& output,
                                     Work work)
    : comm_(comm),
      watch_(watch),
      folder_(output.folder),
      overwrite_(output.overwrite),
      work_(std::move(work)) {
  work_.files = with_styles(work_.files);
  if (folder_.empty() && comm.size() > 1)
    throw InputError("several ranks need an output folder; name one, or use one rank");
  if (folder_.empty()) return;
  on_root(comm_, [&] {
    const FolderLock lock(folder_);
    const FolderState seen = inspect();
    is_done_ = seen.is_done;
    is_done_ ? seen.results.require_unaltered(work_.command) : seen.results.require_writable();
    folder_was_there_ = fs::exists(folder_);
  });
  is_done_ = broadcast_one(comm_, is_done_ ? 1 : 0) != 0;
}

OutputTransaction::~OutputTransaction() {
  if (!comm_.is_root()) return;
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
  // The removal fails, as it should, unless the folder is empty.
  if (!folder_was_there_) fs::remove(folder_, ignored);
}

OutputTransaction::FolderState OutputTransaction::inspect() const {
  std::optional<Checkpoint> saved;
  bool is_other = false;
  try {
    // A climate's files have nothing to do with a run, finished or not.
    if (work_.command != "climate") saved = read_checkpoint(folder_);
    is_other = saved && (saved->case_id != work_.case_id ||
                         (!work_.ignition_id.empty() && saved->ignition_id != work_.ignition_id));
  } catch (const ExpectedError&) {
    if (!overwrite_) throw;
    is_other = true;
  }
  if (is_other && !overwrite_)
    throw InputError(
        folder_.string() +
        " holds an unfinished run of another case; choose another folder with -o, or replace it with "
        "--overwrite");
  if (is_other) saved.reset();
  const OutputFolder results(folder_, work_,
                             overwrite_ || (saved && saved->overwrites && !work_.ignition_id.empty()));
  const bool is_finished = (work_.command == "run" || work_.command == "compare") && !overwrite_ && !saved &&
                           results.holds_finished(work_.command);
  return {results, saved, is_other, is_finished};
}

bool OutputTransaction::holds(const std::string& command) const {
  bool held = false;
  on_root(comm_, [&] { held = inspect().results.holds(command); });
  return broadcast_one(comm_, held ? 1 : 0) != 0;
}

FolderCheckpointLog* OutputTransaction::begin_run() {
  if (is_done_) return nullptr;
  Checkpoint taken;
  on_root(comm_, [&] {
    make_folder(folder_);
    const FolderLock lock(folder_);
    const FolderState seen = inspect();
    if (seen.is_done) return;
    if (overwrite_) remove_checkpoint(folder_);
    const Checkpoint fresh{work_.case_id, work_.ignition_id, overwrite_};
    taken = take_over(folder_, overwrite_ ? fresh : seen.own_checkpoint.value_or(fresh));
  });
  if (broadcast_one(comm_, taken.attempt.size()) == 0) return nullptr;
  checkpoint_log_ = std::make_unique<FolderCheckpointLog>(comm_, folder_, taken);
  return checkpoint_log_.get();
}

void OutputTransaction::drop_run_without_work() {
  on_root(comm_, [&] {
    const FolderLock lock(folder_);
    checkpoint_log_->require_current();
    if (!checkpoint_log_->holds_work()) remove_checkpoint(folder_);
  });
}

fs::path OutputTransaction::begin_writing() {
  if (folder_.empty()) return {};
  on_root(comm_, [&] {
    if (checkpoint_log_) checkpoint_log_->require_current();
    staging_ =
        checkpoint_log_ ? checkpoint_log_->attempt_folder() / "results" : folder_ / unique_name(".partial-");
    make_folder(staging_);
  });
  return broadcast(comm_, staging_.string());
}

void OutputTransaction::publish(bool complete) {
  if (folder_.empty()) return;
  work_.complete = complete;
  on_root(comm_, [&] {
    const FolderLock lock(folder_);
    if (checkpoint_log_) checkpoint_log_->require_current();
    watch_.require_unchanged();
    FolderState seen = inspect();
    seen.results.publish(staging_);
    if (seen.other_checkpoint || (checkpoint_log_ && complete)) remove_checkpoint(folder_);
  });
}

}  // namespace burnscape
