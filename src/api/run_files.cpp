#include "api/run_files.hpp"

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

/// A Reduction adds up the ranks' tallies, into files or into the result. Every call is collective.
struct Reduction {
  Context& context;
  const Inputs& inputs;
  const Burned& burned;
  RunResult& result;
  Communicator& comm = context.comm;
  const std::filesystem::path& folder = burned.folder;
  StopCondition stop = context.stop.without_deadline();  ///< A late map is better than none.
  int threads = context.resources.backend.threads();

  /// Hands `take` the sums of each of this rank's tiles, with a raster that is 1 where a cell has data.
  void reduce_maps(const std::function<void(const TileSums&, const Raster<std::uint8_t>&)>& take) {
    const DataMask& data_mask = inputs.scan.data_mask;
    const Estimator& estimator = result.heading.estimator;
    ErrorSums errors;
    reduce_tiles(comm, *burned.tally, data_mask, {estimator.layers.count, estimator.scarred_seasons()},
                 threads, [&](const TileSums& sums, double done) {
                   Raster<std::uint8_t> mapped;
                   agree_on_errors(comm, [&] {
                     stop.throw_if_met();
                     if (!sums.counts.box().empty())
                       mapped = data_mask.mapped(sums.counts.box(), *inputs.landscape);
                   });
                   take(sums, mapped);
                   if (estimator.has_errors()) errors.add(sums, estimator);
                   context.observer.advance(0.5 * done);
                 });
    if (estimator.has_errors()) result.relative_error = errors.ratio(comm);
  }

  void keep_maps() {
    result.tally = burned.tally;
    result.counts = Raster<std::uint32_t>(inputs.grid().box(), no_data<std::uint32_t>);
    for (const MapField& field : result.heading.fields)
      result.maps[field.dataset] = Raster<float>(inputs.grid().box(), no_data<float>);
    reduce_maps([&](const TileSums& sums, const Raster<std::uint8_t>& mapped) {
      const auto keep = [&](const auto& values, auto& map) {
        for_each_cell(mapped.box(), [&](Cell cell) {
          if (mapped[cell] != 0) map[cell] = values[cell];
        });
      };
      keep(sums.counts, result.counts);
      for (const MapField& field : result.heading.fields)
        keep(field.values(sums), result.maps[field.dataset]);
    });
  }

  void write_maps() {
    ResultWriter writer(comm, folder / "result.h5", inputs.grid(), result.heading, threads);
    std::vector<Cell> own_tiles_with_sums;
    reduce_maps([&](const TileSums& sums, const Raster<std::uint8_t>& mapped) {
      writer.write(sums, mapped);
      const Box box = mapped.box();
      if (!sums.are_zero && !box.empty())
        own_tiles_with_sums.push_back(storage_tiling.tile_of({box.west, box.north}));
    });
    writer.close();
    // This gathering is also a barrier: no rank reads result.h5 before every rank has closed it.
    Raster<std::uint8_t> has_sums(inputs.scan.data_mask.tiles().box());
    for (const Cell tile : all_gather(comm, own_tiles_with_sums)) has_sums[tile] = 1;
    const MapExport maps{folder,         inputs.grid(), inputs.scan.data_mask, stop, threads,
                         result.heading, has_sums};
    maps.write_geotiffs(comm);
    on_root(comm, [&] {
      if (!result.assets.empty())
        write_asset_list(folder / "assets.csv", result.assets, inputs.grid(), result.heading.estimator);
    });
  }
};

}  // namespace

std::vector<std::string> run_output_names(const Inputs& inputs) {
  const Case& settings = inputs.settings;
  const ListContents lists = list_contents_of(inputs);
  std::vector<std::string> names = files_of(map_fields(settings.output, inputs.fires.estimator(1)));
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
  return names;
}

std::string caption_of(const Inputs& inputs, const ResultHeading& heading) {
  const Scenario& only = inputs.scenarios[0];
  const std::string fires = counted(heading.fires, "fire");
  const std::string text =
      heading.estimator.is_annual()
          ? "from " + counted(std::llround(heading.estimator.total), "season") + ", with " + fires
          : "given one of " + fires;
  if (inputs.seasons) return text;
  if (inputs.settings.weather.ensemble)
    return fmt::format("within {:.4g} h, over {} of an ensemble", only.duration_s / units::hour,
                       counted(heading.fires, "member"));
  if (inputs.scenarios.size() > 1) return text + " in " + counted(inputs.scenarios.size(), "scenario");
  std::string lasting = fmt::format("{} of {:.4g} h", text, only.duration_s / units::hour);
  if (inputs.settings.weather.vary) return lasting + ", each in its own weather";
  if (only.start_s) return lasting + ", from " + format_timestamp(*only.start_s);
  if (inputs.wind.is_from_files()) return lasting;
  return fmt::format("{}, in a wind of {:.3g} km/h from {:.0f} deg", lasting,
                     only.wind_speed_ms / units::km_per_hour, only.wind_from_deg);
}

void reduce_results(Context& context, const Inputs& inputs, const Burned& burned, RunResult& result) {
  Reduction reduction{context, inputs, burned, result};
  const std::vector<FireRecord> with_arrivals = sum_up_fires(context, inputs, burned, result);
  const FireTotals& totals = result.totals;
  if (burned.passes == inputs.fires.plan->passes() && totals.fires != inputs.fires.count)
    throw RunError(fmt::format(
        "the checkpoint in {} holds {} of the case's {}, so it is damaged; start afresh with --overwrite",
        result.folder.string(), counted(totals.fires, "fire"), with_thousands(inputs.fires.count)));
  if (totals.fires == 0) StopCondition::throw_stopped(false);
  const Estimator estimator = inputs.fires.estimator(burned.passes, totals.weight);
  result.heading = {totals.fires, totals.weight, broadcast(context.comm, resolved_case(inputs.settings)),
                    estimator, map_fields(inputs.settings.output, estimator)};
  try {
    burned.folder.empty() ? reduction.keep_maps() : reduction.write_maps();
  } catch (const Hdf5Error& error) {
    throw Hdf5Error(
        fmt::format("cannot write {} ({})", (burned.folder / "result.h5").string(), error.what()));
  }
  if (inputs.settings.keeps_arrivals())
    result.scores = use_arrival_times(context.comm, inputs, burned, with_arrivals);
}

std::vector<std::string> draw_maps(Context& context, const Inputs& inputs,
                                   const std::filesystem::path& folder, const ResultHeading& heading) {
  Communicator& comm = context.comm;
  const StopCondition stop = context.stop.without_deadline();
  const int count = static_cast<int>(heading.fields.size());
  Hillshade hillshade = inputs.scan.hillshade;
  hillshade.add(broadcast(
      comm, comm.is_root() && comm.size() > 1 ? hillshade.mapped_pixels() : std::vector<Hillshade::Pixel>()));
  const Hillshade reduced = hillshade.reduced_toward(small_picture_px);
  std::vector<std::string> pictures(count);
  const auto draw = [&](std::int64_t index) {
    if (index % comm.size() != comm.rank()) return;
    stop.throw_if_met();
    const std::string caption = index == 0 ? caption_of(inputs, heading) : "";
    pictures[index] =
        draw_field(folder, inputs.grid(), heading, heading.fields[index], index == 0 ? hillshade : reduced,
                   caption, index == 0 ? full_picture_px : small_picture_px)
            .png();
  };
  // A picture takes some 20 MB while it is drawn, so only a few are drawn at once.
  agree_on_errors(comm, [&] { parallel_for(std::min(context.resources.backend.threads(), 3), count, draw); });
  for (int index = 0; index < count; ++index)
    pictures[index] = broadcast(comm, pictures[index], index % comm.size());
  on_root(comm, [&] {
    const std::filesystem::path path = folder / "burn_probability.png";
    std::ofstream file(path, std::ios::binary);
    file << pictures.front();
    finish_writing(file, path);
  });
  return pictures;
}

}  // namespace burnscape
