#pragma once

#include "api/results.hpp"
#include "api/run_driver.hpp"

/// These functions turn what a run burned into its result and its files.
namespace burnscape {

/// Returns the names of the files that a run of this case writes.
std::vector<std::string> run_output_names(const Inputs& inputs);
/// Returns a phrase that says what the probabilities are of, such as "given one of 900 fires of 3 h".
std::string caption_of(const Inputs& inputs, const ResultHeading& heading);

ListContents list_contents_of(const Inputs& inputs);
/// Collective. Writes the lists of fires, if there is a folder, and fills in the result's totals, statistics
/// and assets. If the fires keep their arrival times, it returns them on the root, in order.
std::vector<FireRecord> sum_up_fires(Context& context, const Inputs& inputs, const Burned& burned,
                                     RunResult& result);

/// Collective. Fills in the result's totals and heading. It writes every file but the summary and the report
/// or, if there is no folder, keeps the maps in the result. It stops the run if the tally holds no fire.
void reduce_results(Context& context, const Inputs& inputs, const Burned& burned, RunResult& result);

/// The report's pictures, apart from its first, are about this many pixels long.
inline constexpr int small_picture_px = 500;
/// Collective. Returns a PNG of each field, from its GeoTIFF in a folder, and saves the first as
/// burn_probability.png.
std::vector<std::string> draw_maps(Context& context, const Inputs& inputs,
                                   const std::filesystem::path& folder, const ResultHeading& heading);
/// Collective. Writes the files that are made from arrival times, if there is a folder. The root lists the
/// fires, as in fires.csv, and gets the scores against any observed fire.
std::vector<Agreement> use_arrival_times(Communicator& comm, const Inputs& inputs, const Burned& burned,
                                         const std::vector<FireRecord>& fires);
/// Writes report.html from the files that are already staged. Only the root calls this.
void write_run_report(const Context& context, const Inputs& inputs, const Burned& burned,
                      const RunResult& result, std::span<const std::string> map_pictures);

}  // namespace burnscape
