#include "api/burnscape.hpp"
#include "api/map_furniture.hpp"
#include "api/observed_score.hpp"
#include "api/run_files.hpp"
#include "api/run_report.hpp"
#include "api/summary.hpp"
#include "comm/collectives.hpp"
#include "io/tables/text_output.hpp"

namespace burnscape {
namespace {

void warn_if_nothing_spread(const Inputs& inputs, const FireTotals& totals, Observer& observer) {
  if (totals.spread > 0) return;
  observer.warn(
      totals.burned_cells == 0 && (inputs.scan.burnable_fires == 0 || inputs.settings.ignitions.only)
          ? "nothing burned: every ignition is on non-burnable ground; check the fuel layer and the ignitions"
          : "no fire left its first cell: the fuel is too moist, or the duration too short, for cells of "
            "this size");
}

Json summary_of_run(Context& context, const Inputs& inputs, const Burned& burned, const RunResult& result) {
  const Estimator& estimator = result.heading.estimator;
  Json summary{{"fires", result.totals.fires},
               {"fires_in_case", inputs.fires.count},
               {"burned_cells", result.totals.burned_cells},
               {"reached_edge", result.totals.reached_edge},
               {"probability", estimator.kind()},
               {"scenarios", inputs.scenarios.size()},
               {"complete", burned.complete},
               {"passes", burned.passes},
               {"passes_in_case", inputs.fires.plan->passes()}};
  if (estimator.is_annual()) summary["seasons"] = std::llround(estimator.total);
  if (result.relative_error) summary["relative_error"] = *result.relative_error;
  if (inputs.settings.spot_probability() > 0) summary["spot_fires"] = result.totals.spot_fires;
  if (estimator.sampling == Sampling::history && inputs.seasons) {
    const PastSeasons past = past_seasons_of(inputs.seasons->climate, inputs.settings.history);
    const auto simulated = [](const Moments& moments, double unit) {
      return Json{{"mean", unit * moments.mean()}, {"standard_error", unit * moments.standard_error()}};
    };
    summary["history"] = {
        {"record",
         {{"fires_per_season", past.fires_per_season}, {"area_ha_per_season", past.hectares_per_season}}},
        {"simulated",
         {{"fires_per_season", simulated(result.statistics.fires_per_season(), 1)},
          {"area_ha_per_season",
           simulated(result.statistics.cells_per_season(), inputs.grid().cell_area_ha())}}}};
  }
  if (!result.risk.values.empty()) summary["net_value_change"] = result.risk.values.front().expected;
  for (std::size_t index = 0; const Treatment& treatment : inputs.settings.landscape.treatments) {
    const std::int64_t cells = inputs.treated_cells[index++];
    summary["treatments"].push_back({{"name", describe(treatment)},
                                     {"cells_changed", cells},
                                     {"area_ha", static_cast<double>(cells) * inputs.grid().cell_area_ha()}});
  }
  if (!result.scores.empty()) summary["observed"] = summary_of(inputs, result.scores);
  summary.update(summary_of(context, burned.seconds, burned.wind.statistics, burned.wind.speedup));
  summary["numerics"] = burned.numerics;
  summary["seconds"]["checkpoint"] = burned.checkpoint_s;
  return summary;
}

/// Returns a box of a field from the folder's result.h5 or, with no folder, from the raster `kept` in memory.
template <class Value>
Raster<Value> read_field(const RunResult& result, const std::string& field, const Raster<Value>* kept,
                         Box box) {
  if (intersection(box, result.grid.box()) != box) throw InputError("the box reaches beyond the map");
  if (kept != nullptr) return tabulate(box, [&](Cell cell) { return (*kept)[cell]; });
  if (result.folder.empty()) throw InputError("this run has no map named " + field);
  try {
    return ResultField<Value>(result.folder / "result.h5", field).read(box);
  } catch (const Hdf5Error&) {
    throw InputError(fmt::format("{} has no readable map named {}", result.folder.string(), field));
  }
}

}  // namespace

Raster<float> RunResult::read_map(const std::string& field, Box box) const {
  return read_field(*this, field, maps.contains(field) ? &maps.at(field) : nullptr, box);
}

Raster<std::uint32_t> RunResult::read_counts(Box box) const {
  return read_field(*this, "burn_count", folder.empty() ? &counts : nullptr, box);
}

bool holds_finished_run(Context& context, const Inputs& inputs, const OutputOptions& output) {
  inputs.require_purpose(Purpose::run);
  return OutputTransaction(context.comm, inputs, output, "run", run_output_names(inputs)).is_done();
}

bool needs_folder(const Inputs& inputs) {
  constexpr double bytes_per_listed_fire = 300;
  const OutputSettings& output = inputs.settings.output;
  return inputs.settings.weather.ensemble || output.perimeters || output.isochrone_s.value_or(0) > 0 ||
         map_bytes_of(inputs) + bytes_per_listed_fire * static_cast<double>(inputs.fires.count) >
             static_cast<double>(inputs.memory.room()) / 4;
}

RunResult run(Context& context, const Inputs& inputs, const RunOptions& options) {
  inputs.require_purpose(Purpose::run);
  OutputTransaction transaction(context.comm, inputs, options.output, "run", run_output_names(inputs));
  RunResult result{inputs.grid(), options.output.folder};
  const auto finish = [&](Burned& burned) {
    const Stopwatch writing;
    const bool has_files = !burned.folder.empty();
    context.observer.begin(Phase::write, "writing the map");
    reduce_results(context, inputs, burned, result);
    warn_if_nothing_spread(inputs, result.totals, context.observer);
    if (has_files) {
      MapFurniture furniture;
      agree_on_errors(context.comm, [&] { furniture = furniture_of(inputs); });
      // The assets' dots would hide the losses, which lie in the same cells.
      MapFurniture without_assets = furniture;
      std::erase_if(without_assets.overlays,
                    [](const Overlay& overlay) { return overlay.label == "Assets"; });
      const std::vector<std::string> pictures =
          draw_maps(context, inputs, burned.folder, result.heading, caption_of(inputs, result.heading),
                    [&](std::size_t field) -> const MapFurniture& {
                      return result.heading.fields[field].gain_is_good ? without_assets : furniture;
                    });
      burned.seconds.write = writing.seconds();
      on_root(context.comm, [&] {
        write_text(burned.folder / "burn_probability.png", pictures.front());
        write_run_report(context, inputs, burned, result, furniture, pictures);
      });
    }
    burned.seconds.write = writing.seconds();
    result.seconds = burned.seconds;
    result.summary = summary_of_run(context, inputs, burned, result);
    if (has_files) on_root(context.comm, [&] { write_json(burned.folder / "summary.json", result.summary); });
  };
  result.was_done = !burn_and_publish(context, inputs, options, inputs.fires.products, transaction, finish);
  return result;
}

RunResult replay(Context& context, LoadedCase loaded, std::int64_t fire, RunOptions options) {
  if (!loaded.settings.output.lists_fires)
    throw InputError(
        "--replay reads fires.csv, which output.fires leaves out; burn one fire with --set "
        "ignitions.only=ID");
  FireRecord listed;
  on_root(context.comm, [&] { listed = find_listed_fire(options.output.folder / "fires.csv", fire); });
  listed = broadcast_one(context.comm, listed);
  options.output.folder /= fmt::format("fire-{}", fire);
  Case& settings = loaded.settings;
  if (settings.fire.method == FireMethod::automaton)
    throw InputError(
        "--replay needs fire.method: travel-time, as the automaton's fires share their time steps");
  settings.ignitions.only = listed.ignition;
  settings.output.arrival_time = true;
  settings.output.target_error.reset();
  RunResult result = run(
      context,
      without_deadline(context, options.late_map, [&] { return open_inputs(context, std::move(loaded)); }),
      options);
  if (!result.was_done && result.totals.burned_cells != listed.cells)
    context.observer.warn("fires.csv says " + counted(listed.cells, "cell") +
                          ", so it is from another case; give the same file and --set options");
  return result;
}

}  // namespace burnscape
