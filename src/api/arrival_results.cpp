#include "api/arrival_results.hpp"

#include <fmt/format.h>

#include "comm/collectives.hpp"
#include "io/report/progression_picture.hpp"
#include "io/results/geotiff.hpp"
#include "io/results/isochrone_file.hpp"
#include "run/reduction.hpp"
#include "tally/ensemble_arrivals.hpp"

namespace burnscape {
namespace {

/// Every call is collective.
class ArrivalWriter {
 public:
  ArrivalWriter(const Invocation& call, const OpenedCase& opened, const Burned& burned,
                const std::vector<FireRecord>& fires)
      : world_(call.world), opened_(opened), burned_(burned), fires_(broadcast(call.world, fires)) {}

  void write() {
    const Case& settings = opened_.settings;
    scan(settings.output.arrival_time);
    if (settings.weather.ensemble) write_ensemble_maps();
    if (settings.isochrone_s() > 0) write_isochrones();
  }

 private:
  /// The root visits each fire's number and arrival times.
  void for_each_fire(const std::function<void(int, const Raster<float>&)>& visit) const {
    for (int fire = 0; fire < std::ssize(fires_); ++fire) {
      const Raster<float> minutes = gather_arrival(world_, *burned_.tally, fires_[fire].ignition);
      on_root(world_, [&] { visit(fire, minutes); });
    }
  }

  [[nodiscard]] std::unique_ptr<GeoTiff<float>> open(const char* name, std::size_t bands) const {
    return std::make_unique<GeoTiff<float>>(burned_.folder / name, opened_.grid(),
                                            GeoTiffOptions{.bands = static_cast<int>(bands), .sparse = true});
  }

  void scan(bool writes_bands) {
    std::unique_ptr<GeoTiff<float>> file;
    on_root(world_, [&] { file = writes_bands ? open("arrival_time.tif", fires_.size()) : nullptr; });
    for_each_fire([&](int fire, const Raster<float>& minutes) {
      extent_ = hull(extent_, minutes.box());
      if (!file) return;
      file->describe(concat("fire ", fire), "min", fire + 1);
      file->write(minutes, fire + 1);
    });
    on_root(world_, [&] {
      if (file) file->close();
    });
    extent_ = broadcast_one(world_, extent_);
  }

  /// In strips, as all the members' times over the whole fire may not fit the memory.
  void write_ensemble_maps() {
    const OutputSettings& output = opened_.settings.output;
    std::unique_ptr<GeoTiff<float>> probabilities;
    std::unique_ptr<GeoTiff<float>> percentiles;
    on_root(world_, [&] {
      probabilities = open("burn_probability_by_time.tif", output.times_s.size());
      percentiles = open("arrival_percentiles.tif", output.percentiles.size());
      median_ = Raster<float>(extent_);
    });
    const std::size_t row_bytes = sizeof(float) * fires_.size() * std::max(extent_.width(), 1);
    const int rows =
        static_cast<int>(std::clamp<std::size_t>(opened_.memory.room() / 2 / row_bytes, 1, 1 << 20));
    for (int north = extent_.north; north < extent_.south; north += rows) {
      const Box strip{extent_.west, north, extent_.east, std::min(north + rows, extent_.south)};
      EnsembleArrivals arrivals(world_.is_root() ? strip : Box{}, static_cast<int>(fires_.size()));
      for_each_fire([&](int member, const Raster<float>& minutes) { arrivals.add(member, minutes); });
      on_root(world_, [&] { write_strip(arrivals, *probabilities, *percentiles); });
    }
    on_root(world_, [&] {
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

  void write_strip(EnsembleArrivals& arrivals, GeoTiff<float>& probabilities, GeoTiff<float>& percentiles) {
    arrivals.sort();
    for (int band = 1; const double time_s : opened_.settings.output.times_s) {
      Raster<float> shares = arrivals.probability_by(static_cast<float>(time_s / units::minute));
      std::ranges::replace(shares.values(), 0.0F, no_data_value);
      probabilities.write(shares, band++);
    }
    for (int band = 1; const double percent : opened_.settings.output.percentiles)
      percentiles.write(arrivals.percentile(percent), band++);
    median_.paste(arrivals.percentile(50));
  }

  void write_isochrones() const {
    const double interval_s = opened_.settings.isochrone_s();
    const bool is_ensemble = opened_.settings.weather.ensemble.has_value();
    std::unique_ptr<IsochroneFile> file;
    std::unique_ptr<ProgressionPicture> picture;
    const auto add = [&](int fire, const Raster<float>& minutes) {
      const Scenario& scenario = opened_.scenarios[fires_[fire].scenario];
      file->add(fire, minutes, times_within(scenario.duration_s, interval_s), scenario.start_s);
      picture->add(minutes);
    };
    on_root(world_, [&] {
      file = std::make_unique<IsochroneFile>(burned_.folder / "isochrones.gpkg", opened_.grid());
      picture = std::make_unique<ProgressionPicture>(*opened_.landscape, opened_.scan.hillshade, extent_,
                                                     interval_s);
      if (is_ensemble) add(0, median_);
    });
    if (!is_ensemble) for_each_fire(add);
    on_root(world_, [&] {
      file->close();
      const std::optional<double> start_s =
          opened_.settings.weather.scenario_file ? std::nullopt : opened_.settings.weather.start_s;
      picture
          ->draw(concat(is_ensemble ? "median" : "first", " arrival, in hours after ",
                        start_s ? format_timestamp(*start_s) : "the start"))
          .save_png(burned_.folder / "progression.png");
    });
  }

  MpiWorld& world_;
  const OpenedCase& opened_;
  const Burned& burned_;
  std::vector<FireRecord> fires_;
  Box extent_;
  Raster<float> median_;
};

}  // namespace

std::vector<std::string> arrival_output_names(const Case& settings) {
  std::vector<std::string> names;
  if (settings.output.arrival_time) names.emplace_back("arrival_time.tif");
  if (settings.weather.ensemble)
    names.insert(names.end(), {"burn_probability_by_time.tif", "arrival_percentiles.tif"});
  if (settings.isochrone_s() > 0) names.insert(names.end(), {"isochrones.gpkg", "progression.png"});
  return names;
}

void write_arrival_results(const Invocation& call, const OpenedCase& opened, const Burned& burned,
                           const std::vector<FireRecord>& fires) {
  ArrivalWriter(call, opened, burned, fires).write();
}

}  // namespace burnscape
