#pragma once

#include "api/inputs.hpp"
#include "api/options.hpp"
#include "api/results.hpp"

/// This header is the library's entry point. The library never starts MPI, prints, exits or catches signals.
/// Bad input throws InputError, and other failures that are not bugs throw ExpectedError, on all ranks alike.
/// Every function that takes a Context is collective. docs/library.md has an example.
namespace burnscape {

/// Parses a case and validates its keys. If `source.text` is empty, the root reads it from `source.path`.
/// Without a purpose, the case's own keys decide it.
LoadedCase load_case(Context& context, CaseText source, std::optional<Purpose> purpose = Purpose::run);
/// Opens a case's files, validates every cell, and lists its fires. With `note_layers`, the observer is told
/// how each layer of the landscape was understood.
Inputs open_inputs(Context& context, LoadedCase loaded, bool note_layers = true);

/// Solves the wind and burns the fires. An unfinished run in the output folder is resumed.
RunResult run(Context& context, const Inputs& inputs, const RunOptions& options = {});
/// Returns whether a run's results are too large for memory, or include some that are made only as files.
bool needs_folder(const Inputs& inputs);
/// Burns the first case's fires in each of the others too, and writes the differences to the output folder,
/// which it needs. An unfinished comparison there is resumed.
Comparison compare(Context& context, std::vector<LoadedCase> cases, const RunOptions& options);
/// Burns row `fire` of the output folder's fires.csv again, alone, into the subfolder fire-N.
RunResult replay(Context& context, LoadedCase loaded, std::int64_t fire, RunOptions options);
/// Returns whether a folder holds this run, finished. Throws if `run` would refuse the folder.
bool holds_finished_run(Context& context, const Inputs& inputs, const OutputOptions& output);
/// Fits a mix of durations to the historical fire sizes in a CSV file. It changes the case's durations, so it
/// opens its own inputs. Fires below `min_size_m2` are left out on both sides.
CalibrationResult calibrate(Context& context, LoadedCase loaded, const std::string& sizes_path,
                            const RunOptions& options = {}, double min_size_m2 = 0);
/// Fits `fire.rate_factors.all` and the two chances of `fire.containment` to the fire sizes of a case's
/// `history`.
SeasonCalibration calibrate_seasons(Context& context, LoadedCase loaded, const SizeOptions& sizes = {},
                                    const OutputOptions& output = {});
/// Fits `fire.rate_factors.all` so that the case's one fire best overlaps `output.observed`.
RateCalibration calibrate_rate(Context& context, LoadedCase loaded, const OutputOptions& output = {});
/// Does whichever of those three calibrations the case and the options ask for.
std::variant<CalibrationResult, SeasonCalibration, RateCalibration> calibrate_case(Context& context,
                                                                                   LoadedCase loaded,
                                                                                   const SizeOptions& sizes,
                                                                                   const RunOptions& options);

/// Fits a case's `history`, and returns the content of climate.json, which sets the record beside synthetic
/// seasons.
Json climate(Context& context, const LoadedCase& loaded, const OutputOptions& output = {});

/// Solves the wind at the case's output height. The inputs must be for Purpose::wind.
WindResult wind(Context& context, const Inputs& inputs, const WindOptions& options = {});
/// Computes the head fire of every cell. The inputs must be for Purpose::behavior.
Maps behavior(Context& context, const Inputs& inputs, const OutputOptions& output = {});

/// Estimates the case's time, memory and disk on this job's ranks. Only the root's result is filled in.
CheckResult check(Context& context, const Inputs& inputs, const CheckOptions& options = {});
/// Times short pilots, from which a job of any size can be estimated. Only the root's result covers the
/// fires.
JobNeeds measure_job(Context& context, const Inputs& inputs);
/// Does as `measure_job` on about `blocks` squares of 1,024 cells from all over the landscape, and reads no
/// other ground. Returns nothing if the landscape is not much larger than those, or they do not make a valid
/// case with enough fires.
std::optional<JobNeeds> measure_sample(Context& context, LoadedCase loaded, int blocks = 100);

/// Returns a CSV of fire behaviour, with a row for each row of the CSV file at `path`.
std::string behavior_table(const std::string& path, FireConventions conventions,
                           TableSystem system = TableSystem::rothermel);
/// Returns a commented case for a landscape or a run file, and warns of what it could not carry over.
std::string draft_case(const std::string& path, Observer& observer);

}  // namespace burnscape
