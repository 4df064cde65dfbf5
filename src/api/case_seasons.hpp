#pragma once

#include "api/context.hpp"
#include "io/landscape/raster_landscape.hpp"
#include "run/season_fires.hpp"

namespace burnscape {

/// Collective. Reads and fits the records of a case's `history`, each on one rank. With a landscape, it finds
/// the ground of each zone, and leaves out the zones that have none. Without one, only the climate is of use.
/// If `burns`, it refuses a record that lacks what fires need.
std::shared_ptr<const Seasons> open_seasons(Context& context, const Case& settings,
                                            const RasterLandscape* landscape, bool burns);

/// Returns the memory that a rank needs for the seasons and their plan, and a digest of their records and
/// ground.
std::size_t bytes_of(const Seasons& seasons);
std::uint64_t fingerprint_of(const Seasons& seasons);

/// PastSeasons sum up the fire records of all zones.
struct PastSeasons {
  double fires_per_season = 0;
  double hectares_per_season = 0;
  /// The large fires, in rising order of size. Each has its size in hectares, and its share of a season.
  std::vector<Vec2> sizes;
  double large_fire_ha = 0;  ///< The highest of the zones' thresholds.
};
PastSeasons past_seasons_of(const Climate& climate, const History& history);

/// Returns the settings of a zone's records.
const RecordSettings& record_settings_of(const History& history, int zone);

}  // namespace burnscape
