#include "api/case_seasons.hpp"

#include <fmt/ranges.h>

#include "comm/collectives.hpp"
#include "io/history/zone_files.hpp"
#include "io/landscape/ignition_rasters.hpp"
#include "io/tables/text_file.hpp"

namespace burnscape {
namespace {

/// With less of its density on burnable ground, placing a zone's fires would take longer than burning them.
constexpr double min_burnable_share = 1e-6;
constexpr double min_record_years = 5;

using PartsByRecord = std::map<int, std::vector<ZonePart>>;

/// Remarks keep what one rank has to say of its zones, for the root to report.
struct Remarks final : Observer {
  void note(const std::string& message) override { text += 'n' + message + '\0'; }
  void warn(const std::string& message) override { text += 'w' + message + '\0'; }

  /// Collective.
  void report(Communicator& comm, Observer& observer) const {
    const std::vector<char> all = all_gather(comm, text);
    std::istringstream lines(std::string(all.begin(), all.end()));
    for (std::string line; std::getline(lines, line, '\0');)
      line.front() == 'w' ? observer.warn(line.substr(1)) : observer.note(line.substr(1));
  }

  std::string text;
};

std::string name_of_zone(int zone, const Case& settings) {
  if (zone != other_zones) return fmt::format("zone {}", zone);
  return settings.weather.zones ? "the zones that have no record of their own" : "the landscape";
}

/// Groups the parts by the record that they take, under its zone or `other_zones`.
PartsByRecord group_by_record(std::span<const ZonePart> parts, const Case& settings, Observer& observer) {
  const History& history = settings.history;
  PartsByRecord groups;
  for (const ZonePart& part : parts) {
    const bool has_own = history.zones.contains(part.zone);
    if (!has_own && (!history.common.has_index() || (!history.common.fires && !history.zones.empty())))
      throw FileError(settings.weather.zones.value_or(InputFile{}),
                      " has zone {0}, which has no record; add `{0}: {{weather: FILE, fires: FILE}}` to "
                      "history.zones, or make "
                      "that value nodata",
                      part.zone);
    groups[has_own ? part.zone : other_zones].push_back(part);
  }
  if (groups.empty())
    throw InputError(settings.landscape.setting + " has no cell with data" +
                     (settings.weather.zones ? " in any zone" : "") +
                     "; check the layers' extents and nodata values");
  std::vector<int> absent;
  for (const auto& [zone, record] : history.zones) {
    if (!groups.contains(zone)) absent.push_back(zone);
  }
  if (!absent.empty())
    observer.warn(fmt::format("{}.zones does not act for {}, which no cell of the landscape is in",
                              history.common.setting, fmt::join(absent, ", ")));
  return groups;
}

void require_burnable_ground(int zone, std::span<const ZonePart> parts, const Case& settings,
                             const IgnitionGround& ground) {
  Vec2 sums;
  for (const ZonePart& part : parts) sums = sums + Vec2{part.burnable_density, part.density};
  if (sums.x > min_burnable_share * sums.y) return;
  throw InputError(fmt::format("{} finds no burnable ground in {}{}; check the layers' values and extents",
                               settings.ignitions.setting, name_of_zone(zone, settings),
                               ground.density ? " on which ignitions.density is above 0" : ""));
}

/// Returns the latitude of the middle of a zone's tiles.
double latitude_of(std::span<const ZonePart> parts, const RecordSettings& record,
                   const RasterLandscape* landscape) {
  if (landscape == nullptr || !landscape->position())
    throw InputError(record.setting +
                     ".latitude is missing, and there is no landscape with a CRS to give it; add it, as in "
                     "`latitude: 47`");
  Vec2 sum;
  double cells = 0;
  for (const ZonePart& part : parts) {
    const Box box = intersection(storage_tiling.cells_of(part.tile), landscape->grid().box());
    sum = sum + part.cells / 2.0 * Vec2{1.0 * box.west + box.east, 1.0 * box.north + box.south};
    cells += part.cells;
  }
  const Grid& grid = landscape->grid();
  if (grid.crs_wkt.empty()) return landscape->position().value_or(GlobePosition{}).latitude_deg;
  return landscape->latitude_at(grid.point_at(sum.x / cells, sum.y / cells));
}

ZoneRecord broadcast_record(Communicator& comm, ZoneRecord record, int from) {
  return {broadcast(comm, std::move(record.days), from), broadcast(comm, std::move(record.percentiles), from),
          broadcast(comm, std::move(record.winds), from),
          broadcast(comm, std::move(record.large_fires), from), broadcast_one(comm, record.fire_years, from)};
}

void check_occurrence(const ZoneClimate& zone, const RecordSettings& settings, Observer& observer) {
  const ZoneRecord& record = zone.record;
  const InputFile& weather = settings.index_file();
  const int first_year = date_of(record.days.front().date).year;
  const int last_year = date_of(record.days.back().date).year;
  if (!settings.fires) return;
  if (last_year < record.fire_years.begin || first_year >= record.fire_years.end)
    throw FileError(*settings.fires,
                    " covers {} to {}, and {} covers {} to {}, so they do not overlap in time; give records "
                    "of the same years",
                    record.fire_years.begin, record.fire_years.end - 1, weather.path, first_year, last_year);
  if (!zone.occurrence)
    throw FileError(*settings.fires,
                    " has no large fire on the days that {} covers, {} to {}; lower history.large_fire, or "
                    "give records that overlap more",
                    weather.path, format_date(record.days.front().date),
                    format_date(record.days.back().date));
  const Occurrence& fit = *zone.occurrence;
  observer.note(fmt::format("{}: {} on {}, in {} to {}, which both records cover", settings.fires->path,
                            counted(std::ssize(fit.sizes_ha), "large fire"),
                            counted(std::ssize(fit.fires_by_day), "day"), fit.years.begin,
                            fit.years.end - 1));
  if (fit.fires_in_gaps > 0)
    observer.warn(fmt::format("{} has {} on days that {} lacks, which are left out", settings.fires->path,
                              counted(fit.fires_in_gaps, "large fire"), weather.path));
  if (fit.b < 0)
    observer.warn(fmt::format(
        "the fires of {} are rarer when the index of {} is higher; check that they belong together",
        settings.fires->path, weather.path));
  if (fit.fires_per_season.count < min_record_years)
    observer.warn(fmt::format("{} and {} share only {}, too few to show how seasons differ",
                              settings.fires->path, weather.path,
                              counted(std::llround(fit.fires_per_season.count), "whole year")));
}

void check_moistures(std::span<const ZoneClimate> zones, const Case& settings, Observer& observer) {
  bool takes_case_moisture = false;
  for (const ZoneClimate& zone : zones) {
    const bool lacks = std::ranges::any_of(zone.classes, [](const BurnClass& burning) {
      return burning.fuels.moisture_table == nullptr && burning.fuels.moisture == inherited_moisture;
    });
    takes_case_moisture = takes_case_moisture || lacks;
    if (lacks && settings.weather.moisture.empty() && settings.fire.formulas.empty())
      throw FileError(record_settings_of(settings.history, zone.zone).index_file(),
                      " has no fuel moistures; give each of history.classes a moisture, or add "
                      "weather.moisture for them all");
  }
  if (const auto given = settings.given_keys.find("weather.moisture");
      given != settings.given_keys.end() && !takes_case_moisture)
    observer.warn(given->second +
                  " does not act: the record or history.classes gives each class its moisture");
}

void warn_of_shared_lists(const PartsByRecord& groups, const History& history, Observer& observer) {
  std::map<std::string, int> users;
  for (const auto& [zone, parts] : groups) {
    if (const std::optional<InputFile>& fires = record_settings_of(history, zone).fires) ++users[fires->path];
  }
  for (const auto& [path, zones] : users) {
    if (zones > 1)
      observer.warn(fmt::format("{} serves {}, and each of them has as many fires as the whole list", path,
                                counted(zones, "zone")));
  }
}

/// Returns the settings of a zone's record, with its latitude. Throws if the zone `burns` and cannot.
RecordSettings checked_record_settings(int zone, const std::vector<ZonePart>& parts, const Case& settings,
                                       const IgnitionGround& ground, const RasterLandscape* landscape,
                                       bool burns) {
  const History& history = settings.history;
  RecordSettings own = record_settings_of(history, zone);
  if (burns) require_burnable_ground(zone, parts, settings, ground);
  if (burns && !own.fires)
    throw InputError(own.setting +
                     ".fires is missing, so there is no record of fires; add it, as in `fires: fires.csv`");
  if (own.weather && !own.latitude_deg) own.latitude_deg = latitude_of(parts, own, landscape);
  return own;
}

}  // namespace

const RecordSettings& record_settings_of(const History& history, int zone) {
  return zone == other_zones ? history.common : history.zones.at(zone);
}

std::shared_ptr<const Seasons> open_seasons(Context& context, const Case& settings,
                                            const RasterLandscape* landscape, bool burns) {
  Communicator& comm = context.comm;
  const History& history = settings.history;
  const int threads = context.resources.backend.threads();
  IgnitionGround ground{landscape};
  PartsByRecord groups;
  if (landscape != nullptr) {
    agree_on_errors(comm, [&] {
      const auto* random = std::get_if<RandomIgnitions>(&settings.ignitions.pattern);
      if (random != nullptr && random->density)
        ground.density = open_density(*random->density, landscape->grid());
      if (settings.weather.zones) ground.zones = open_zone_tiles(*settings.weather.zones, landscape->grid());
    });
    groups = group_by_record(survey_zones(comm, ground, threads, context.stop), settings, context.observer);
  } else {
    for (const auto& [zone, record] : history.zones) groups[zone];
    if (history.zones.empty() || (history.common.has_index() && history.common.fires)) groups[other_zones];
  }

  std::vector<ZoneRecord> records(groups.size());
  Remarks remarks;
  agree_on_errors(comm, [&] {
    for (int number = -1; const auto& [zone, parts] : groups) {
      if (++number % comm.size() != comm.rank()) continue;
      context.stop.throw_if_met();
      const RecordSettings own = checked_record_settings(zone, parts, settings, ground, landscape, burns);
      records[number] = read_zone_record(own, settings, burns, remarks);
    }
  });
  remarks.report(comm, context.observer);

  std::vector<ZoneClimate> zones;
  std::vector<std::vector<ZonePart>> parts_by_zone;
  warn_of_shared_lists(groups, history, context.observer);
  for (auto& [zone, parts] : groups) {
    const RecordSettings& own = record_settings_of(history, zone);
    const int number = static_cast<int>(zones.size());
    check_occurrence(zones.emplace_back(
                         zone, own, broadcast_record(comm, std::move(records[number]), number % comm.size()),
                         settings.fire.spot_probability),
                     own, context.observer);
    parts_by_zone.push_back(std::move(parts));
  }
  if (burns) check_moistures(zones, settings, context.observer);
  return std::make_shared<const Seasons>(
      Seasons{{std::move(zones), settings.seed}, std::move(ground), std::move(parts_by_zone)});
}

std::size_t bytes_of(const Seasons& seasons) {
  constexpr std::size_t fitted_bytes_per_day = 12;
  const std::size_t rasters = (seasons.ground.density ? 1 : 0) + (seasons.ground.zones ? 1 : 0);
  std::size_t bytes = SeasonFires::bytes + rasters * ResampledLayer::bytes;
  for (std::size_t number = 0; const ZoneClimate& zone : seasons.climate.zones())
    bytes += zone.record.days.size() * (sizeof(DangerDay) + fitted_bytes_per_day) +
             2 * sizeof(ZonePart) * seasons.parts[number++].size() +
             13 * sizeof(WindShare) * zone.record.winds.size() +
             2 * sizeof(PastFire) * zone.record.large_fires.size();
  return bytes;
}

std::uint64_t fingerprint_of(const Seasons& seasons) {
  std::uint64_t digest = seasons.climate.fingerprint();
  for (const std::vector<ZonePart>& parts : seasons.parts) {
    for (const ZonePart& part : parts) digest += part.digest;
  }
  return digest;
}

PastSeasons past_seasons_of(const Climate& climate, const History& history) {
  PastSeasons past;
  for (const ZoneClimate& zone : climate.zones()) {
    if (!zone.occurrence) continue;
    const Occurrence& fit = *zone.occurrence;
    past.fires_per_season += fit.fires_per_season.mean();
    past.hectares_per_season += fit.hectares_per_season.mean();
    for (const double size_ha : fit.sizes_ha)
      past.sizes.push_back({size_ha, fit.fires_per_season.mean() / static_cast<double>(fit.sizes_ha.size())});
    past.large_fire_ha =
        std::max(past.large_fire_ha, record_settings_of(history, zone.zone).large_fire_m2 / units::hectare);
  }
  std::ranges::sort(past.sizes, {}, [](Vec2 fire) { return std::pair(fire.x, fire.y); });
  return past;
}

}  // namespace burnscape
