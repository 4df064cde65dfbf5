#include "api/burnscape.hpp"
#include "api/output_transaction.hpp"
#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "io/report/climate_picture.hpp"
#include "io/tables/text_output.hpp"
#include "io/weather/moisture_file.hpp"

namespace burnscape {
namespace {

constexpr int climate_format_version = 1;
/// With so many seasons, the mean number of fires is good to about 2%.
constexpr int drawn_seasons = 4000;
/// The simulated index is summed up as the record is, over the seasons that the calendar has room for.
constexpr int dated_seasons = 400;

/// Draws a zone's seasons, and returns each one's number of fires.
std::vector<std::int32_t> draw_fire_counts(const Climate& climate, int zone, int threads) {
  std::vector<std::int32_t> fires(drawn_seasons);
  parallel_for(threads, drawn_seasons, [&](std::int64_t season) {
    fires[season] = static_cast<std::int32_t>(climate.draw_season(zone, season).start_days.size());
  });
  return fires;
}

/// Each season is followed by a year's gap, as seasons are independent.
std::vector<DangerDay> draw_dated_seasons(const Climate& climate, int zone) {
  std::vector<DangerDay> days;
  for (int season = 0; season < dated_seasons; ++season) {
    const SeasonSeries index = climate.draw_index(zone, season);
    const int first_date = date_at(midnight_of(1971 + 2 * season, 1, 1).value_or(0));
    for (int day = 0; day < days_in_season; ++day) {
      if (climate.zones()[zone].index.covers(day)) days.push_back({first_date + day, index[day]});
    }
  }
  return days;
}

Moments moments_of(std::span<const std::int32_t> counts) {
  Moments moments;
  for (const std::int32_t count : counts) moments.add(count);
  return moments;
}

Json json_of(const Moments& moments) { return {{"mean", moments.mean()}, {"variance", moments.variance()}}; }

Json json_of(const IndexModel& model) {
  Json lags;
  for (const int lag : {1, 7, 30}) lags[std::to_string(lag)] = model.autocorrelation(lag);
  return {{"autocorrelation", lags}};
}

Json json_of(const ZoneClimate& zone, const IndexModel& simulated, std::span<const std::int32_t> fires) {
  const std::vector<DangerDay>& days = zone.record.days;
  Json own{
      {"percentiles", Json::object()}, {"record", json_of(zone.index)}, {"simulated", json_of(simulated)}};
  for (const int percentile : {80, 90, 97})
    own["percentiles"][std::to_string(percentile)] = zone.index_at(percentile);
  own["record"].update({{"first_day", format_date(days.front().date)},
                        {"last_day", format_date(days.back().date)},
                        {"days", days.size()}});
  own["simulated"]["seasons"] = drawn_seasons;
  for (const BurnClass& burning : zone.classes) {
    Json entry{{"lowest_index", burning.lowest_index}, {"burn_h", burning.burn_s / units::hour}};
    for (const MoistureClass& kind : moisture_classes) {
      if (burning.fuels.moisture != inherited_moisture)
        entry[kind.name] = 100 * (burning.fuels.moisture.*kind.member);
    }
    own["classes"].push_back(entry);
  }
  if (!zone.occurrence) return own;
  const Occurrence& fit = *zone.occurrence;
  own["occurrence"] = {{"a", fit.a},
                       {"b", fit.b},
                       {"fires", fit.sizes_ha.size()},
                       {"fire_days", fit.fires_by_day.size()},
                       {"first_year", fit.years.begin},
                       {"last_year", fit.years.end - 1}};
  own["record"]["fires_per_season"] = json_of(fit.fires_per_season);
  own["record"]["area_ha_per_season"] = json_of(fit.hectares_per_season);
  own["simulated"]["fires_per_season"] = json_of(moments_of(fires));
  return own;
}

std::string label_of(const ZoneClimate& zone) {
  return zone.zone == other_zones ? "other" : std::to_string(zone.zone);
}

void write_daily_table(const Climate& climate, const std::filesystem::path& path) {
  const auto has_moistures = [](const ZoneClimate& zone) {
    return zone.record.days.front().dead_1000h != inherited;
  };
  const bool with_moistures = std::ranges::any_of(climate.zones(), has_moistures);
  const bool with_zones = climate.zone_count() > 1;
  std::ofstream file(path);
  file << "date,erc" << (with_moistures ? ",dead_1h,dead_10h,dead_100h,dead_1000h,live_herb,live_woody" : "")
       << (with_zones ? ",zone\n" : "\n");
  for (const ZoneClimate& zone : climate.zones()) {
    for (const DangerDay& day : zone.record.days) {
      const Moisture& own = day.moisture;
      file << fmt::format("{},{:.10g}", format_date(day.date), day.index);
      for (const double share :
           {own.dead_1h, own.dead_10h, own.dead_100h, day.dead_1000h, own.live_herb, own.live_woody}) {
        if (with_moistures) file << (share != inherited ? fmt::format(",{:.4f}", 100 * share) : ",");
      }
      file << (with_zones ? "," + label_of(zone) : "") << '\n';
    }
  }
  finish_writing(file, path);
}

/// The landscape is opened only if it must give a latitude.
bool needs_landscape(const Case& settings) {
  const auto lacks_latitude = [](const RecordSettings& record) {
    return record.weather && !record.latitude_deg;
  };
  return settings.given_keys.contains("landscape") &&
         (lacks_latitude(settings.history.common) ||
          std::ranges::any_of(settings.history.zones,
                              [&](const auto& entry) { return lacks_latitude(entry.second); }));
}

}  // namespace

Json climate(Context& context, const LoadedCase& loaded, const OutputOptions& output) {
  Communicator& comm = context.comm;
  const Case& settings = loaded.settings;
  if (!settings.history.is_on) throw InputError(loaded.path + " has no history to describe");
  std::unique_ptr<RasterLandscape> landscape;
  agree_on_errors(comm, [&] {
    if (needs_landscape(settings))
      landscape = std::make_unique<RasterLandscape>(settings.landscape, settings.north, context.observer);
    Case records = settings;
    std::erase_if(records.given_keys, [](const auto& given) { return !given.first.starts_with("history"); });
    warn_of_unused_keys(records, Purpose::climate, context.observer);
  });
  const std::shared_ptr<const Seasons> seasons = open_seasons(context, settings, landscape.get(), false);
  const Climate& fitted = seasons->climate;
  const auto picture_of = [&](int zone) {
    return zone == 0 ? "climate.png" : "climate-" + label_of(fitted.zones()[zone]) + ".png";
  };
  std::vector<std::string> names{"daily.csv", "climate.json"};
  for (int zone = 0; zone < fitted.zone_count(); ++zone) names.push_back(picture_of(zone));
  const InputWatch nothing_to_watch;
  OutputTransaction transaction(
      comm, nothing_to_watch, output,
      {"climate", fmt::format("{:016x}", Digest().add(fitted.fingerprint()).add(settings.seed).value()), "",
       names});
  const std::filesystem::path folder = transaction.begin_writing();

  context.observer.begin(Phase::fit, "drawing seasons");
  std::vector<std::vector<std::int32_t>> fires(fitted.zone_count());
  std::vector<std::string> texts(fitted.zone_count());
  agree_on_errors(comm, [&] {
    for (int zone = comm.rank(); zone < fitted.zone_count(); zone += comm.size()) {
      context.stop.throw_if_met();
      const ZoneClimate& own = fitted.zones()[zone];
      fires[zone] = draw_fire_counts(fitted, zone, context.resources.backend.threads());
      const IndexModel simulated(draw_dated_seasons(fitted, zone));
      texts[zone] = json_of(own, simulated, fires[zone]).dump();
      if (!folder.empty())
        draw_climate(own, simulated, fitted.draw_index(zone, 0), fires[zone],
                     fitted.zone_count() > 1 ? "Zone " + label_of(own) + ": " : "")
            .save_png(folder / picture_of(zone));
    }
  });

  Json summary{{"format_version", climate_format_version}};
  std::vector<std::int32_t> all_fires(drawn_seasons);
  for (int zone = 0; zone < fitted.zone_count(); ++zone) {
    const Json own = Json::parse(broadcast(comm, texts[zone], zone % comm.size()));
    if (zone == 0) summary.update(own);
    if (!settings.history.zones.empty()) summary["zones"][label_of(fitted.zones()[zone])] = own;
    std::ranges::transform(all_fires, broadcast(comm, fires[zone], zone % comm.size()), all_fires.begin(),
                           std::plus<>());
  }
  if (fitted.zone_count() > 1)
    summary["all_zones"] = {
        {"record",
         {{"fires_per_season", {{"mean", past_seasons_of(fitted, settings.history).fires_per_season}}}}},
        {"simulated", {{"fires_per_season", json_of(moments_of(all_fires))}}}};
  on_root(comm, [&] {
    if (folder.empty()) return;
    write_daily_table(fitted, folder / "daily.csv");
    write_json(folder / "climate.json", summary);
  });
  transaction.publish();
  return summary;
}

}  // namespace burnscape
