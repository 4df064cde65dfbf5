#include "api/run_results.hpp"

#include <fmt/format.h>

#include "api/arrival_results.hpp"
#include "comm/collectives.hpp"
#include "io/case/resolved_case.hpp"
#include "io/report/map_outputs.hpp"
#include "io/report/map_picture.hpp"
#include "io/results/fire_list.hpp"
#include "io/results/geotiff.hpp"
#include "run/reduction.hpp"

namespace burnscape {
namespace {

std::string caption_of(const OpenedCase& opened, const ResultHeading& heading) {
  const Case& settings = opened.settings;
  const Scenario& only = opened.scenarios[0];
  const std::string fires = counted(heading.fires, "fire");
  const std::string text =
      heading.estimator.is_annual()
          ? concat("from ", counted(std::llround(heading.estimator.total), "season"), ", with ", fires)
          : "given one of " + fires;
  if (settings.weather.ensemble)
    return fmt::format("within {:.4g} h, over {} of an ensemble", only.duration_s / units::hour,
                       counted(heading.fires, "member"));
  if (opened.scenarios.size() > 1) return concat(text, " in ", counted(opened.scenarios.size(), "scenario"));
  std::string lasting = fmt::format("{} of {:.4g} h", text, only.duration_s / units::hour);
  if (only.start_s) return lasting + ", from " + format_timestamp(*only.start_s);
  if (settings.wind.stations || settings.wind.grids) return lasting;
  return fmt::format("{}, in a wind of {:.3g} km/h from {:.0f} deg", lasting,
                     only.wind_speed_ms / units::km_per_hour, only.wind_from_deg);
}

ListContents list_contents_of(const OpenedCase& opened) {
  const CaseFires& fires = opened.fires;
  const bool spots = opened.settings.fire.spot_probability > 0;
  ListContents contents{fires.is_weighted(),
                        {},
                        spots,
                        spots && opened.settings.keeps_arrivals(),
                        fires.asset_cells != nullptr};
  if (fires.calendar.seasons() > 0)
    contents.season_of = [&fires](std::int64_t id) { return fires.calendar.season_of(id); };
  return contents;
}

/// Every call is collective.
class ResultsWriter {
 public:
  ResultsWriter(const Invocation& call, const OpenedCase& opened, const Burned& burned, RunResults& results)
      : call_(call),
        world_(call.world),
        opened_(opened),
        tally_(*burned.tally),
        folder_(burned.folder),
        results_(results),
        stop_condition_(call.stop_condition.without_deadline()) {}

  void write_lists() {
    FireLists* lists = nullptr;
    std::optional<FireLists> on_disk;
    on_root(world_, [&] {
      lists = &on_disk.emplace(folder_, opened_.grid(), opened_.scenarios, list_contents_of(opened_));
    });
    results_.assets = opened_.fires.assets;
    stream_records(world_, tally_, [&](const Records& records) {
      stop_condition_.throw_if_met();
      lists->add(records);
      for (const FireRecord& fire : records.fires) {
        const std::uint64_t weight =
            opened_.fires.is_weighted() ? opened_.scenarios.weight(fire.scenario) : 1;
        results_.statistics.add(fire, weight);
        for (const AssetHit& hit :
             std::ranges::equal_range(records.hits, fire.ignition, {}, &AssetHit::ignition)) {
          ++results_.assets[hit.asset].fires;
          results_.assets[hit.asset].weight += weight;
        }
        if (opened_.settings.keeps_arrivals()) with_arrivals_.push_back(fire);
      }
    });
    on_root(world_, [&] { lists->close(); });
    results_.totals = broadcast_one(world_, results_.statistics.totals());
  }

  void write_result_file() {
    const DataMask& data_mask = opened_.scan.data_mask;
    const Estimator& estimator = results_.heading.estimator;
    ResultWriter result(world_, folder_ / "result.h5", opened_.grid(), results_.heading);
    ErrorSums errors;
    reduce_tiles(world_, tally_, data_mask, estimator.layers.count,
                 [&](const TileSums& sums, double fraction_done) {
                   Raster<std::uint8_t> mapped;
                   agree_on_errors(world_, [&] {
                     stop_condition_.throw_if_met();
                     if (!sums.counts.box().empty())
                       mapped = data_mask.mapped(sums.counts.box(), *opened_.landscape);
                   });
                   result.write(sums, mapped);
                   if (estimator.has_errors()) errors.add(sums, estimator);
                   call_.console.advance(0.5 * fraction_done);
                 });
    result.close();
    if (estimator.has_errors()) results_.relative_error = errors.ratio(world_);
  }

  void export_maps() {
    const MapExport maps{folder_,         opened_.grid(),          opened_.scan.data_mask,
                         stop_condition_, call_.backend.threads(), results_.heading};
    const std::vector<std::string> files = files_of(results_.heading.fields);
    // Every rank has closed the file once this first agreement is reached.
    agree_on_errors(world_, [] {});
    agree_on_errors(world_, [&] {
      for (std::size_t index = world_.rank(); index <= files.size(); index += world_.size()) {
        index < files.size() ? maps.write_geotiff(files[index]) : maps.write_counts();
      }
      if (!world_.is_root()) return;
      maps.draw(results_.heading.fields.front(), opened_.scan.hillshade, results_.caption, full_picture_px)
          .save_png(folder_ / "burn_probability.png");
      if (!results_.assets.empty())
        write_asset_list(folder_ / "assets.csv", results_.assets, opened_.grid(), results_.heading.estimator);
    });
  }

  [[nodiscard]] const std::vector<FireRecord>& with_arrivals() const { return with_arrivals_; }

 private:
  const Invocation& call_;
  MpiWorld& world_;
  const OpenedCase& opened_;
  StoredTally& tally_;
  std::filesystem::path folder_;
  RunResults& results_;
  /// A late map is better than none.
  StopCondition stop_condition_;
  std::vector<FireRecord> with_arrivals_;
};

}  // namespace

std::vector<std::string> run_output_names(const OpenedCase& opened) {
  std::vector<std::string> names = files_of(map_fields(opened.settings.output, opened.fires.estimator(1)));
  names.insert(names.end(), {"result.h5", "result.nc", "burn_count.tif", "burn_probability.png", "fires.csv",
                             "report.html", "summary.json"});
  const ListContents lists = list_contents_of(opened);
  std::ranges::copy(arrival_output_names(opened.settings), std::back_inserter(names));
  if (lists.embers) names.emplace_back("embers.csv");
  if (lists.assets) names.insert(names.end(), {"assets.csv", "asset_hits.csv"});
  return names;
}

RunResults write_run_results(const Invocation& call, const OpenedCase& opened, const Burned& burned) {
  RunResults results;
  ResultsWriter writer(call, opened, burned, results);
  writer.write_lists();
  const FireTotals& totals = results.totals;
  if (burned.passes == opened.fires.plan->passes() && totals.fires != opened.fires.count) {
    give_up("the checkpoint in ", call.options.output_folder, " holds ", counted(totals.fires, "fire"),
            " of the case's ", with_thousands(opened.fires.count),
            ", so it is damaged; start afresh with --overwrite");
  }
  if (totals.fires == 0) StopCondition::throw_stopped(false);
  const Estimator estimator = opened.fires.estimator(burned.passes, totals.weight);
  results.heading = {totals.fires, totals.weight, broadcast(call.world, resolved_case(opened.settings)),
                     estimator, map_fields(opened.settings.output, estimator)};
  results.caption = caption_of(opened, results.heading);
  try {
    writer.write_result_file();
    writer.export_maps();
  } catch (const Hdf5Error& error) {
    throw Hdf5Error(concat("cannot write ", (burned.folder / "result.h5").string(), " (", error.what(), ")"));
  }
  if (opened.settings.keeps_arrivals()) write_arrival_results(call, opened, burned, writer.with_arrivals());
  return results;
}

}  // namespace burnscape
