#include "cli/run_results.hpp"

#include <fmt/format.h>

#include "comm/collectives.hpp"
#include "io/case/resolved_case.hpp"
#include "io/output/fire_list.hpp"
#include "io/output/geotiff.hpp"
#include "io/output/map_outputs.hpp"
#include "run/reduction.hpp"

namespace burnscape {
namespace {

std::string caption_of(const Case& settings, std::int64_t fires) {
  const Weather& weather = settings.weather;
  const std::string text =
      fmt::format("given one of {} of {:.4g} h", counted(fires, "fire"), weather.duration_s / units::hour);
  if (settings.wind.stations || settings.wind.grids) return text;
  return fmt::format("{}, in a wind of {:.3g} km/h from {:.0f} deg", text,
                     weather.wind_speed_ms / units::km_per_hour, weather.wind_from_deg);
}

/// Every call is collective.
class ResultsWriter {
 public:
  ResultsWriter(const Invocation& call, const OpenedCase& opened, StoredTally& tally,
                std::filesystem::path folder)
      : call_(call),
        world_(call.world),
        opened_(opened),
        tally_(tally),
        folder_(std::move(folder)),
        curfew_(call.curfew.without_deadline()) {}

  FireTotals write_fire_list() {
    std::optional<FireList> list;
    FireTotals totals;
    on_root(world_, [&] {
      list.emplace(folder_ / "fires.csv", opened_.grid(), opened_.settings.weather.duration_s);
    });
    stream_fires(world_, tally_, [&](std::span<const FireRecord> fires) {
      curfew_.enforce();
      if (list) list->add(fires);
      for (const FireRecord& fire : fires) {
        ++totals.fires;
        totals.burned_cells += fire.cells;
        totals.spread += fire.cells > 1 ? 1 : 0;
        totals.reached_edge += fire.reached_edge ? 1 : 0;
        if (opened_.settings.output.arrival_time) with_arrivals_.push_back(fire.ignition);
      }
    });
    on_root(world_, [&] {
      if (list) list->close();
    });
    return broadcast_one(world_, totals);
  }

  void write_result_file(std::int64_t fires) {
    const Footprint& footprint = opened_.survey.footprint;
    const TileOwners owners(opened_.grid().box(), world_.size());
    ResultWriter result(world_, folder_ / "result.h5", opened_.grid(), fires,
                        broadcast(world_, resolved_case(opened_.settings)));
    for (std::int64_t turn = 0; turn < owners.turns(); ++turn) {
      const Box own = owners.tile(world_.rank(), turn);
      const bool has_data = footprint.any_mapped(own);
      if (sum_over_ranks(world_, has_data ? 1 : 0) == 0) continue;
      CountTiles::Tile counts = reduce_counts(world_, tally_, owners, turn);
      ResultTile tile;
      agree_on_errors(world_, [&] {
        curfew_.enforce();
        if (has_data)
          tile = make_result_tile(std::move(counts), footprint.mapped(own, *opened_.landscape), fires);
      });
      result.write(tile);
      call_.console.advance(0.5 * static_cast<double>(turn) / static_cast<double>(owners.turns()));
    }
    result.close();
  }

  void export_maps(std::int64_t fires) {
    const MapExport maps{folder_, opened_.grid(), opened_.survey.footprint, curfew_, call_.backend.threads()};
    // Every rank has closed the file once this first agreement is reached.
    agree_on_errors(world_, [] {});
    agree_on_errors(world_, [&] {
      if (world_.rank() == world_.size() - 1) maps.write_counts();
      if (world_.is_root())
        maps.write_probability(opened_.survey.backdrop, caption_of(opened_.settings, fires));
    });
  }

  void write_arrival_times() {
    const std::vector<std::int64_t> ignitions = broadcast(world_, with_arrivals_);
    const int bands = static_cast<int>(ignitions.size());
    std::unique_ptr<GeoTiff<float>> file;
    on_root(world_, [&] {
      file = std::make_unique<GeoTiff<float>>(folder_ / "arrival_time.tif", opened_.grid(),
                                              GeoTiffOptions{.bands = bands, .sparse = true});
      for (int band = 1; band <= bands; ++band) file->describe(concat("fire ", band - 1), "min", band);
    });
    for (int band = 1; band <= bands; ++band) {
      const Raster<float> minutes = gather_arrival(world_, tally_, ignitions[band - 1]);
      on_root(world_, [&] { file->write(minutes, band); });
    }
    on_root(world_, [&] { file->close(); });
  }

 private:
  const Invocation& call_;
  MpiWorld& world_;
  const OpenedCase& opened_;
  StoredTally& tally_;
  std::filesystem::path folder_;
  /// A late map is better than none.
  Curfew curfew_;
  std::vector<std::int64_t> with_arrivals_;
};

}  // namespace

std::vector<std::string> run_output_names(const Case& settings) {
  std::vector<std::string> names{
      "result.h5", "result.nc",   "burn_probability.tif", "burn_count.tif", "burn_probability.png",
      "fires.csv", "summary.json"};
  if (settings.output.arrival_time) names.emplace_back("arrival_time.tif");
  return names;
}

FireTotals write_run_results(const Invocation& call, const OpenedCase& opened, StoredTally& tally,
                             const std::filesystem::path& folder) {
  ResultsWriter writer(call, opened, tally, folder);
  const FireTotals totals = writer.write_fire_list();
  if (totals.fires == 0) return totals;
  writer.write_result_file(totals.fires);
  writer.export_maps(totals.fires);
  if (opened.settings.output.arrival_time) writer.write_arrival_times();
  return totals;
}

}  // namespace burnscape
