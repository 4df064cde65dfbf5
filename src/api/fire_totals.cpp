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

/// A FireSummer adds up the records that come to one rank. Under `history` those are whole seasons.
struct FireSummer {
  const Inputs& inputs;
  bool by_season = inputs.fires.sampling == Sampling::history;
  std::int64_t unit = by_season ? inputs.seasons->climate.ids_per_season() : 1;
  FireStatistics statistics;
  std::map<std::int64_t, AssetTotal> assets;
  std::vector<FireRecord> with_arrivals;

  /// Returns the totals of each season, if the units are seasons.
  std::vector<SeasonTotal> add(Range units, const Records& records) {
    std::vector<SeasonTotal> seasons;
    for (std::int64_t season = units.begin; by_season && season < units.end; ++season)
      seasons.push_back({season});
    for (const FireRecord& fire : records.fires) {
      const std::uint64_t weight = inputs.fires.is_weighted() ? inputs.scenarios.weight(fire.scenario()) : 1;
      const std::int64_t sampled = fire.ignition / unit;
      statistics.add(fire, weight, sampled);
      for (const AssetHit& hit :
           std::ranges::equal_range(records.hits, fire.ignition, {}, &AssetHit::ignition)) {
        AssetTotal& total = assets.try_emplace(hit.asset, AssetTotal{hit.asset}).first->second;
        ++total.fires;
        if (std::exchange(total.last_season, sampled) != sampled) total.weight += weight;
      }
      if (inputs.settings.keeps_arrivals()) with_arrivals.push_back(fire);
      if (!by_season) continue;
      ++seasons[sampled - units.begin].fires;
      seasons[sampled - units.begin].cells += fire.cells;
    }
    for (const SeasonTotal& season : seasons) statistics.add(season);
    return seasons;
  }
};

}  // namespace

ListContents list_contents_of(const Inputs& inputs) {
  const CaseFires& fires = inputs.fires;
  const Case& settings = inputs.settings;
  const bool spots = settings.spot_probability() > 0;
  ListContents contents{.fires = settings.output.lists_fires,
                        .weights = fires.is_weighted(),
                        .spot_fires = spots,
                        .embers = spots && settings.keeps_arrivals(),
                        .assets = fires.asset_cells != nullptr,
                        .courses = settings.history.is_on,
                        .zones = settings.history.is_on && settings.weather.zones,
                        .seasons = fires.sampling == Sampling::history};
  if (inputs.seasons) {
    contents.season_of = [ids = inputs.seasons->climate.ids_per_season()](std::int64_t id) {
      return id / ids;
    };
  } else if (fires.seasons > 0) {
    contents.season_of = [&fires](std::int64_t id) { return fires.calendar.season_of(id); };
  }
  if (const std::optional<WeatherSpreads> spreads = settings.weather.vary)
    contents.draws_of = std::bind_front(draw_for_fire, *spreads, settings.seed);
  return contents;
}

std::vector<FireRecord> sum_up_fires(Context& context, const Inputs& inputs, const Burned& burned,
                                     RunResult& result) {
  Communicator& comm = context.comm;
  const StopCondition stop = context.stop.without_deadline();
  std::optional<FireLists> lists;
  if (!burned.folder.empty())
    lists.emplace(comm, burned.folder, inputs.grid(), inputs.scenarios, list_contents_of(inputs));
  FireSummer own{inputs};
  share_records(comm, *burned.tally, own.unit, inputs.fires.estimator(burned.passes).scarred_seasons(),
                [&](Range units, const Records& records) {
                  agree_on_errors(comm, [&] { stop.throw_if_met(); });
                  const std::vector<SeasonTotal> seasons = own.add(units, records);
                  if (lists) lists->add(records, seasons);
                });
  if (lists) lists->close();

  for (const FireStatistics& part : gather_to_root(comm, std::vector{own.statistics}))
    result.statistics.add(part);
  result.totals = broadcast_one(comm, result.statistics.totals());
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
