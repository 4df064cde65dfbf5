#pragma once

#include "api/results.hpp"
#include "api/run_driver.hpp"
#include "io/report/map_picture.hpp"
#include "run/reduction.hpp"

/// These functions turn what a run burned into its result and its files.
namespace burnscape {

using TileVisitor = std::function<void(const TileSums&, const Raster<std::uint8_t>& mapped)>;

/// Returns the names of the files that a run of this case writes.
std::vector<std::string> run_output_names(const Inputs& inputs);
/// Returns the memory that all the rasters of a run would take.
double map_bytes_of(const Inputs& inputs);
/// Returns a phrase that says what the probabilities are of, such as "given one of 900 fires of 3 h".
std::string caption_of(const Inputs& inputs, const ResultHeading& heading);

ListContents list_contents_of(const Inputs& inputs);
/// Returns the seasons of the first `passes` or, for a case without seasons, its single fires.
RecordUnits record_units_of(const Inputs& inputs, int passes);
/// Collective. Writes the lists of fires, if there is a folder, and fills in the result's totals, statistics
/// and assets. If the fires keep their arrival times, it returns them on the root, in order.
std::vector<FireRecord> sum_up_fires(Context& context, const Inputs& inputs, const Burned& burned,
                                     RunResult& result);

/// Throws if a tally holds no fire, or if it should hold all the case's and does not.
void require_all_fires(const Inputs& inputs, const Burned& burned, std::int64_t fires,
                       const std::filesystem::path& folder);
/// Collective. Fills in the result's totals and heading. It writes every file but the summary and the report
/// or, if there is no folder, keeps the maps in the result. It stops the run if the tally holds no fire.
void reduce_results(Context& context, const Inputs& inputs, const Burned& burned, RunResult& result);

/// The report's pictures, apart from its first, are about this many pixels long.
inline constexpr int small_picture_px = 500;
/// Collective. Returns a PNG of each field that is pictured, from its GeoTIFF in a folder, and "" for the
/// others. The first is large, and has the caption. `furniture_for(field)` may be called on any thread.
std::vector<std::string> draw_maps(
    Context& context, const Inputs& inputs, const std::filesystem::path& folder, const ResultHeading& heading,
    const std::string& caption, const std::function<const MapFurniture&(std::size_t field)>& furniture_for);
/// Collective. Adds up the ranks' sums, writes the heading's fields to result.h5 and to their GeoTIFFs, and
/// shows `see` each of this rank's tiles, with a raster that is 1 where a cell has data.
void write_maps(Context& context, const Inputs& inputs, const Burned& burned, const ResultHeading& heading,
                TileContents contents, const TileVisitor& see);
/// Collective. Writes the files that are made from arrival times, if there is a folder. The root lists the
/// fires, as in fires.csv, and gets the scores against any observed fire.
std::vector<Agreement> use_arrival_times(Communicator& comm, const Inputs& inputs, const Burned& burned,
                                         const std::vector<FireRecord>& fires);

}  // namespace burnscape
