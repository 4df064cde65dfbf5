#include "api/run_files.hpp"

#include <cstring>
#include "api/risk_totals.hpp"
#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "io/case/resolved_case.hpp"
#include "io/report/map_outputs.hpp"
#include "io/report/map_picture.hpp"
#include "io/results/geotiff.hpp"
#include "io/tables/text_output.hpp"
#include "run/reduction.hpp"

namespace burnscape {
namespace {

/// Collective. Hands `take` the sums of each of this rank's tiles.
void reduce_maps(Context& context, const Inputs& inputs, const Burned& burned, TileContents contents,
                 const TileVisitor& take) {
  const DataMask& data_mask = inputs.scan.data_mask;
  const StopCondition stop = context.stop.without_deadline();  // A late map is better than none.
  reduce_tiles(context.comm, *burned.tally, data_mask, contents, context.resources.backend.threads(),
               [&](const TileSums& sums, double done) {
                 Raster<std::uint8_t> mapped;
                 agree_on_errors(context.comm, [&] {
                   stop.throw_if_met();
                   if (!sums.counts.box().empty())
                     mapped = data_mask.mapped(sums.counts.box(), *inputs.landscape);
                 });
                 take(sums, mapped);
                 context.observer.advance(0.5 * done);
               });
}

/// The same as `write_maps`, for a run with no folder.
void keep_maps(Context& context, const Inputs& inputs, const Burned& burned, TileContents contents,
               const TileVisitor& see, RunResult& result) {
  result.tally = burned.tally;
  result.counts = Raster<std::uint32_t>(inputs.grid().box(), no_data<std::uint32_t>);
  for (const MapField& field : result.heading.fields)
    result.maps[field.dataset] = Raster<float>(inputs.grid().box(), no_data<float>);
  reduce_maps(context, inputs, burned, contents,
              [&](const TileSums& sums, const Raster<std::uint8_t>& mapped) {
                const auto keep = [&](const auto& values, auto& map) {
                  if (!mapped.box().empty() &&
                      std::memchr(mapped.values().data(), 0, mapped.values().size()) == nullptr)
                    return map.paste(values);
                  for_each_cell(mapped.box(), [&](Cell cell) {
                    if (mapped[cell] != 0) map[cell] = values[cell];
                  });
                };
                see(sums, mapped);
                keep(sums.counts, result.counts);
                for (const MapField& field : result.heading.fields)
                  keep(field.values(sums), result.maps[field.dataset]);
              });
}

}  // namespace

void write_maps(Context& context, const Inputs& inputs, const Burned& burned, const ResultHeading& heading,
                TileContents contents, const TileVisitor& see) try {
  Communicator& comm = context.comm;
  const int threads = context.resources.backend.threads();
  ResultWriter writer(comm, burned.folder / "result.h5", inputs.grid(), heading, threads);
  std::vector<Cell> own_tiles_with_sums;
  reduce_maps(context, inputs, burned, contents,
              [&](const TileSums& sums, const Raster<std::uint8_t>& mapped) {
                agree_on_errors(comm, [&] { see(sums, mapped); });
                writer.write(sums, mapped);
                const Box box = mapped.box();
                if (!sums.are_zero && !box.empty())
                  own_tiles_with_sums.push_back(storage_tiling.tile_of({box.west, box.north}));
              });
  writer.close();
  // This gathering is also a barrier: no rank reads result.h5 before every rank has closed it.
  Raster<std::uint8_t> has_sums(inputs.scan.data_mask.tiles().box());
  for (const Cell tile : all_gather(comm, own_tiles_with_sums)) has_sums[tile] = 1;
  MapExport{
      burned.folder, inputs.grid(), inputs.scan.data_mask,           context.stop.without_deadline(), threads,
      heading,       has_sums,      contents.pairs.alternatives == 0}
      .write_geotiffs(comm);
} catch (const Hdf5Error& error) {
  throw Hdf5Error(fmt::format("cannot write {} ({})", (burned.folder / "result.h5").string(), error.what()));
}

std::vector<std::string> run_output_names(const Inputs& inputs) {
  const Case& settings = inputs.settings;
  const ListContents lists = list_contents_of(inputs);
  const Estimator estimator = inputs.fires.estimator(1);
  std::vector<std::string> names =
      files_of(map_fields(settings.output, estimator, value_changes_of(inputs, estimator)));
  names.insert(names.end(), {"result.h5", "result.nc", "burn_count.tif", "burn_probability.png",
                             "report.html", "summary.json"});
  if (lists.fires) names.insert(names.end() - 2, "fires.csv");
  if (lists.seasons) names.emplace_back("seasons.csv");
  if (settings.output.arrival_time) names.emplace_back("arrival_time.tif");
  if (settings.weather.ensemble)
    names.insert(names.end(), {"burn_probability_by_time.tif", "arrival_percentiles.tif"});
  if (settings.isochrone_s() > 0) names.insert(names.end(), {"isochrones.gpkg", "progression.png"});
  if (settings.output.observed) names.emplace_back("agreement.png");
  if (lists.embers) names.emplace_back("embers.csv");
  if (lists.assets) names.insert(names.end(), {"assets.csv", "asset_hits.csv"});
  if (lists.values) names.insert(names.end(), {"values.csv", "exceedance.csv"});
  if (settings.output.districts) names.insert(names.end(), {"areas.csv", "area_transmission.csv"});
  if (lists.perimeters) names.emplace_back("perimeters.gpkg");
  return names;
}

double map_bytes_of(const Inputs& inputs) {
  const Estimator estimator = inputs.fires.estimator(1);
  const auto fields =
      std::ssize(map_fields(inputs.settings.output, estimator, value_changes_of(inputs, estimator)));
  const std::int64_t bands = fields + 1 + (inputs.settings.output.arrival_time ? inputs.fires.count : 0);
  return sizeof(float) * static_cast<double>(bands) * static_cast<double>(inputs.grid().box().area());
}

std::string caption_of(const Inputs& inputs, const ResultHeading& heading) {
  const Scenario& only = inputs.scenarios[0];
  const std::string fires = counted(heading.fires, "fire");
  std::string text =
      heading.estimator.is_annual()
          ? "from " + counted(std::llround(heading.estimator.total), "season") + ", with " + fires
          : "given one of " + fires;
  if (inputs.settings.has_courses()) return text;
  if (inputs.settings.weather.ensemble)
    return fmt::format("within {:.4g} h, over {} of an ensemble", only.duration_s / units::hour,
                       counted(heading.fires, "member"));
  if (inputs.scenarios.size() > 1) return text + " in " + counted(inputs.scenarios.size(), "scenario");
  std::string lasting = fmt::format("{} of {:.4g} h", text, only.duration_s / units::hour);
  if (inputs.settings.weather.vary) return lasting + ", each in its own weather";
  if (only.start_s) return lasting + ", from " + format_timestamp(*only.start_s);
  if (inputs.wind.is_from_files()) return lasting;
  return fmt::format("{}, in a wind of {} from {:.0f} deg", lasting,
                     DisplayUnits{inputs.settings.output.us_units}.speed()(only.wind_speed_ms),
                     only.wind_from_deg);
}

void require_all_fires(const Inputs& inputs, const Burned& burned, std::int64_t fires,
                       const std::filesystem::path& folder) {
  if (burned.passes == inputs.fires.plan->passes() && fires != inputs.fires.count)
    throw RunError(fmt::format(
        "the checkpoint in {} holds {} of the case's {}, so it is damaged; start afresh with --overwrite",
        folder.string(), counted(fires, "fire"), with_thousands(inputs.fires.count)));
  if (fires == 0) StopCondition::throw_stopped(false);
}

void reduce_results(Context& context, const Inputs& inputs, const Burned& burned, RunResult& result) {
  const std::vector<FireRecord> with_arrivals = sum_up_fires(context, inputs, burned, result);
  const FireTotals& totals = result.totals;
  require_all_fires(inputs, burned, totals.fires, result.folder);
  const Estimator estimator = inputs.fires.estimator(burned.passes, totals.weight);
  const std::shared_ptr<ValueChanges> changes = value_changes_of(inputs, estimator);
  result.heading = {totals.fires, totals.weight, broadcast(context.comm, resolved_case(inputs.settings)),
                    estimator, map_fields(inputs.settings.output, estimator, changes)};
  ErrorSums errors;
  RiskByCell risk(inputs, estimator, changes);
  const auto see = [&](const TileSums& sums, const Raster<std::uint8_t>& mapped) {
    if (estimator.has_errors()) errors.add(sums, estimator);
    risk.add(sums, mapped);
  };
  const TileContents contents{estimator.layers.count, estimator.scarred_seasons()};
  burned.folder.empty() ? keep_maps(context, inputs, burned, contents, see, result)
                        : write_maps(context, inputs, burned, result.heading, contents, see);
  // A result may outlive the inputs, to which the fields' functions refer.
  for (MapField& field : result.heading.fields) field.values = nullptr;
  if (estimator.has_errors()) result.relative_error = errors.ratio(context.comm);
  risk.finish(context.comm, result.risk);
  on_root(context.comm, [&] {
    result.tables.merge(result.risk.tables(estimator));
    if (!result.assets.empty())
      result.tables["assets.csv"] = asset_list(result.assets, inputs.grid(), estimator);
    if (burned.folder.empty()) return;
    for (const auto& [name, text] : std::exchange(result.tables, {})) write_text(burned.folder / name, text);
  });
  if (burned.folder.empty() && inputs.settings.output.arrival_time) {
    for (const FireRecord& fire : with_arrivals)
      result.arrival_minutes.push_back(gather_arrival(context.comm, *burned.tally, fire.ignition));
  }
  if (inputs.settings.keeps_arrivals())
    result.scores = use_arrival_times(context.comm, inputs, burned, with_arrivals);
}

std::vector<std::string> draw_maps(
    Context& context, const Inputs& inputs, const std::filesystem::path& folder, const ResultHeading& heading,
    const std::string& caption, const std::function<const MapFurniture&(std::size_t field)>& furniture_for) {
  Communicator& comm = context.comm;
  const StopCondition stop = context.stop.without_deadline();
  const int count = static_cast<int>(heading.fields.size());
  Hillshade hillshade = inputs.scan.hillshade;
  hillshade.add(broadcast(
      comm, comm.is_root() && comm.size() > 1 ? hillshade.mapped_pixels() : std::vector<Hillshade::Pixel>()));
  const Hillshade reduced = hillshade.reduced_toward(small_picture_px);
  std::vector<std::string> pictures(count);
  const auto draw = [&](std::int64_t index) {
    if (index % comm.size() != comm.rank() || !heading.fields[index].is_pictured) return;
    stop.throw_if_met();
    const MapPicture picture(inputs.grid(), index == 0 ? hillshade : reduced, furniture_for(index),
                             index == 0 ? full_picture_px : small_picture_px);
    pictures[index] =
        draw_field(folder, picture, heading, heading.fields[index], index == 0 ? caption : "").png();
  };
  // A picture takes some 20 MB while it is drawn, so only a few are drawn at once.
  agree_on_errors(comm, [&] { parallel_for(std::min(context.resources.backend.threads(), 3), count, draw); });
  for (int index = 0; index < count; ++index)
    pictures[index] = broadcast(comm, pictures[index], index % comm.size());
  return pictures;
}

}  // namespace burnscape
