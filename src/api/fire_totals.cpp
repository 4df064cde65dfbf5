#include "api/risk_totals.hpp"
#include "api/run_files.hpp"
#include "comm/collectives.hpp"
#include "model/periods.hpp"
#include "run/reduction.hpp"

namespace burnscape {
namespace {

/// An AssetTotal is what some fires did to one asset.
struct AssetTotal {
  std::int64_t asset = 0;
  std::int64_t fires = 0;
  std::uint64_t weight = 0;  ///< Under `history`, this counts the seasons in which they reached it.
  std::int64_t last_season = -1;
};

/// A FireSummer adds up the records that come to one rank. If there are seasons, those are whole seasons.
struct FireSummer {
  const Inputs& inputs;
  RecordUnits units;
  bool by_season = units.count > 0;
  double cell_ha = inputs.grid().cell_area_ha();
  FireStatistics statistics;
  RiskByFire risk;
  std::map<std::int64_t, AssetTotal> assets;
  std::vector<FireRecord> with_arrivals;

  /// Returns the totals of each season, if the units are seasons.
  std::vector<SeasonTotal> add(Range own, const Records& records) {
    std::vector<SeasonTotal> seasons;
    for (std::int64_t season = own.begin; by_season && season < own.end; ++season)
      seasons.push_back({season});
    for (const FireRecord& fire : records.fires) {
      const std::uint64_t weight = inputs.weight_of(fire);
      const std::int64_t unit = units.unit_of(fire.ignition);
      // The fires of a Poisson season are independent of each other, and those of a synthetic one are not.
      const std::int64_t sampled = inputs.fires.sampling == Sampling::history ? unit : fire.ignition;
      statistics.add(fire, weight, sampled);
      risk.add(fire, weight, records);
      for (const AssetHit& hit : records_of(records.hits, fire.ignition)) {
        AssetTotal& total = assets.try_emplace(hit.asset, AssetTotal{hit.asset}).first->second;
        ++total.fires;
        if (std::exchange(total.last_season, sampled) != sampled) total.weight += weight;
      }
      if (inputs.settings.keeps_arrivals()) with_arrivals.push_back(fire);
      const double change = value_change_of(records, fire.ignition);
      if (by_season) {
        SeasonTotal& season = seasons[unit - own.begin];
        season = {unit, season.fires + 1, season.cells + fire.cells, season.value_change + change};
      } else if (inputs.exposure) {
        risk.add_sampled(static_cast<double>(fire.cells) * cell_ha, change, weight);
      }
    }
    for (const SeasonTotal& season : seasons) {
      statistics.add(season);
      risk.add_sampled(static_cast<double>(season.cells) * cell_ha, season.value_change, 1);
    }
    return seasons;
  }
};

}  // namespace

RecordUnits record_units_of(const Inputs& inputs, int passes) {
  const Estimator estimator = inputs.fires.estimator(passes);
  if (!estimator.is_annual()) return {};
  const std::int64_t seasons = std::llround(estimator.total);
  if (const SeasonCalendar& calendar = inputs.fires.calendar; !inputs.seasons)
    return {seasons, [&calendar](std::int64_t season) { return calendar.fires_in_first(season); },
            [&calendar](std::int64_t id) { return calendar.season_of(id); }};
  const std::int64_t ids = inputs.seasons->climate.ids_per_season();
  return {seasons, [ids](std::int64_t season) { return season * ids; },
          [ids](std::int64_t id) { return id / ids; }};
}

ListContents list_contents_of(const Inputs& inputs) {
  const CaseFires& fires = inputs.fires;
  const Case& settings = inputs.settings;
  const bool spots = settings.spot_probability() > 0;
  ListContents contents{.fires = settings.output.lists_fires,
                        .weights = fires.is_weighted(),
                        .spot_fires = spots,
                        .embers = spots && settings.keeps_arrivals(),
                        .assets = fires.asset_cells != nullptr,
                        .courses = settings.has_courses(),
                        .zones = settings.has_courses() && settings.weather.zones,
                        .seasons = fires.sampling == Sampling::history,
                        .values = !settings.output.values.empty(),
                        .perimeters = settings.output.perimeters};
  if (inputs.seasons) {
    contents.season_of = [ids = inputs.seasons->climate.ids_per_season()](std::int64_t id) {
      return id / ids;
    };
  } else if (fires.seasons > 0) {
    contents.season_of = [&fires](std::int64_t id) { return fires.calendar.season_of(id); };
  }
  if (settings.history.days) contents.fire_seasons = settings.history.days->season_names;
  if (const std::optional<WeatherSpreads> spreads = settings.weather.vary)
    contents.draws_of = std::bind_front(draw_for_fire, *spreads, settings.seed);
  return contents;
}

std::vector<FireRecord> sum_up_fires(Context& context, const Inputs& inputs, const Burned& burned,
                                     RunResult& result) {
  Communicator& comm = context.comm;
  const StopCondition stop = context.stop.without_deadline();
  FireLists lists(comm, burned.folder, inputs.grid(), inputs.scenarios, list_contents_of(inputs));
  FireSummer own{inputs, record_units_of(inputs, burned.passes)};
  share_records(comm, *burned.tally, own.units, [&](Range units, const Records& records) {
    agree_on_errors(comm, [&] { stop.throw_if_met(); });
    const std::vector<SeasonTotal> seasons = own.add(units, records);
    lists.add(records, seasons);
  });
  result.tables = lists.close();

  for (const FireStatistics& part : gather_to_root(comm, std::vector{own.statistics}))
    result.statistics.add(part);
  result.totals = broadcast_one(comm, result.statistics.totals());
  own.risk.finish(comm, inputs, inputs.fires.estimator(burned.passes, result.totals.weight).total,
                  result.risk);
  result.assets = inputs.fires.assets;
  std::vector<AssetTotal> totals;
  totals.reserve(own.assets.size());
  for (const auto& [asset, total] : own.assets) totals.push_back(total);
  pass_to_root(comm, std::as_bytes(std::span(totals)), [&](std::span<const std::byte> bytes) {
    for (const AssetTotal& total : from_bytes<AssetTotal>(bytes)) {
      result.assets[total.asset].fires += total.fires;
      result.assets[total.asset].weight += total.weight;
    }
  });
  std::vector<FireRecord> with_arrivals = gather_to_root(comm, own.with_arrivals);
  std::ranges::sort(with_arrivals, {}, &FireRecord::ignition);
  return with_arrivals;
}

}  // namespace burnscape
