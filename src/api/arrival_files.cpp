#include "api/map_furniture.hpp"
#include "api/observed_score.hpp"
#include "api/run_files.hpp"
#include "comm/collectives.hpp"
#include "io/report/progression_picture.hpp"
#include "io/results/geotiff.hpp"
#include "io/results/isochrone_file.hpp"
#include "run/reduction.hpp"
#include "tally/ensemble_arrivals.hpp"

namespace burnscape {
namespace {

/// An ArrivalWriter writes the files that are made from arrival times. Every call is collective.
struct ArrivalWriter {
  Communicator& comm;
  const Inputs& inputs;
  const Burned& burned;
  std::vector<FireRecord> fires;
  Box extent;  ///< This box holds every fire.
  Raster<float>
      median;  ///< The root keeps an ensemble's median arrival here, for its isochrones and its score.

  /// Calls `visit` on the root with each fire's number and its arrival times in minutes.
  void for_each_fire(const std::function<void(int, const Raster<float>&)>& visit) const {
    for (int fire = 0; fire < std::ssize(fires); ++fire) {
      const Raster<float> minutes = gather_arrival(comm, *burned.tally, fires[fire].ignition);
      on_root(comm, [&] { visit(fire, minutes); });
    }
  }

  [[nodiscard]] std::unique_ptr<GeoTiff<float>> open(const char* name, std::size_t bands) const {
    return std::make_unique<GeoTiff<float>>(burned.folder / name, inputs.grid(),
                                            GeoTiffOptions{.bands = static_cast<int>(bands), .sparse = true});
  }

  /// Finds the extent and, if `writes_bands`, writes arrival_time.tif.
  void scan(bool writes_bands) {
    std::unique_ptr<GeoTiff<float>> file;
    on_root(comm, [&] { file = writes_bands ? open("arrival_time.tif", fires.size()) : nullptr; });
    for_each_fire([&](int fire, const Raster<float>& minutes) {
      extent = hull(extent, minutes.box());
      if (!file) return;
      file->describe(fmt::format("fire {}", fire), "min", fire + 1);
      file->write(minutes, fire + 1);
    });
    on_root(comm, [&] {
      if (file) file->close();
    });
    extent = broadcast_one(comm, extent);
  }

  /// Works in strips, because all the members' times over the whole extent may not fit in memory.
  void write_ensemble_maps() {
    const OutputSettings& output = inputs.settings.output;
    std::unique_ptr<GeoTiff<float>> probabilities;
    std::unique_ptr<GeoTiff<float>> percentiles;
    on_root(comm, [&] {
      median = Raster<float>(extent);
      if (burned.folder.empty()) return;
      probabilities = open("burn_probability_by_time.tif", output.times_s.size());
      percentiles = open("arrival_percentiles.tif", output.percentiles.size());
    });
    const std::size_t row_bytes = sizeof(float) * fires.size() * std::max(extent.width(), 1);
    const int rows =
        static_cast<int>(std::clamp<std::size_t>(inputs.memory.room() / 2 / row_bytes, 1, 1 << 20));
    for (int north = extent.north; north < extent.south; north += rows) {
      const Box strip{extent.west, north, extent.east, std::min(north + rows, extent.south)};
      EnsembleArrivals arrivals(comm.is_root() ? strip : Box{}, static_cast<int>(fires.size()));
      for_each_fire([&](int member, const Raster<float>& minutes) { arrivals.add(member, minutes); });
      on_root(comm, [&] {
        arrivals.sort();
        median.paste(arrivals.percentile(50));
        if (probabilities) write_strip(arrivals, *probabilities, *percentiles);
      });
    }
    on_root(comm, [&] {
      if (!probabilities) return;
      for (int band = 1; const double time_s : output.times_s)
        probabilities->describe(fmt::format("probability of burning within {:g} h", time_s / units::hour), "",
                                band++);
      for (int band = 1; const double percent : output.percentiles)
        percentiles->describe(fmt::format("time by which {:g}% of the members have arrived", percent), "min",
                              band++);
      probabilities->close();
      percentiles->close();
    });
  }

  void write_strip(EnsembleArrivals& arrivals, GeoTiff<float>& probabilities,
                   GeoTiff<float>& percentiles) const {
    for (int band = 1; const double time_s : inputs.settings.output.times_s) {
      Raster<float> shares = arrivals.probability_by(static_cast<float>(time_s / units::minute));
      std::ranges::replace(shares.values(), 0.0F, no_data_value);
      probabilities.write(shares, band++);
    }
    for (int band = 1; const double percent : inputs.settings.output.percentiles)
      percentiles.write(arrivals.percentile(percent), band++);
  }

  [[nodiscard]] std::vector<Agreement> score_against_observed() const {
    std::vector<Agreement> scores;
    const auto take = [&](int /*fire*/, const Raster<float>& minutes) {
      scores = score(minutes, inputs.observed, inputs.scenarios[0].duration_s);
      if (!burned.folder.empty())
        draw_agreement(inputs, minutes, scores.back(), burned.folder / "agreement.png");
    };
    inputs.settings.weather.ensemble ? on_root(comm, [&] { take(0, median); }) : for_each_fire(take);
    return scores;
  }

  void write_isochrones() const {
    const double interval_s = inputs.settings.isochrone_s();
    const bool is_ensemble = inputs.settings.weather.ensemble.has_value();
    std::unique_ptr<IsochroneFile> file;
    std::unique_ptr<ProgressionPicture> picture;
    const auto add = [&](int fire, const Raster<float>& minutes) {
      const Scenario& scenario = inputs.scenarios[fires[fire].scenario()];
      double duration_s = scenario.duration_s;
      // A fire of a synthetic season has a duration of its own.
      if (inputs.settings.has_courses() && !minutes.box().empty())
        duration_s =
            interval_s * (1 + std::floor(std::ranges::max(minutes.values()) * units::minute / interval_s));
      file->add(fire, minutes, times_within(duration_s, interval_s), scenario.start_s);
      picture->add(minutes);
    };
    on_root(comm, [&] {
      file = std::make_unique<IsochroneFile>(burned.folder / "isochrones.gpkg", inputs.grid());
      picture =
          std::make_unique<ProgressionPicture>(*inputs.landscape, inputs.scan.hillshade, extent, interval_s);
      if (is_ensemble) add(0, median);
    });
    if (!is_ensemble) for_each_fire(add);
    on_root(comm, [&] {
      file->close();
      const std::optional<double> start_s =
          inputs.settings.weather.scenario_file ? std::nullopt : inputs.settings.weather.start_s;
      picture
          ->draw(furniture_of(inputs), fmt::format("{} arrival, after {}", is_ensemble ? "median" : "first",
                                                   start_s ? format_timestamp(*start_s) : "the start"))
          .save_png(burned.folder / "progression.png");
    });
  }
};

}  // namespace

std::vector<Agreement> use_arrival_times(Communicator& comm, const Inputs& inputs, const Burned& burned,
                                         const std::vector<FireRecord>& fires) {
  const Case& settings = inputs.settings;
  const bool has_files = !burned.folder.empty();
  if (!has_files && !settings.output.observed) return {};
  ArrivalWriter writer{comm, inputs, burned, broadcast(comm, fires)};
  writer.scan(has_files && settings.output.arrival_time);
  if (settings.weather.ensemble) writer.write_ensemble_maps();
  if (has_files && settings.isochrone_s() > 0) writer.write_isochrones();
  return settings.output.observed ? writer.score_against_observed() : std::vector<Agreement>();
}

}  // namespace burnscape
