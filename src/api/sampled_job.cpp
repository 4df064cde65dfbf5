#include <numbers>

#include "api/burnscape.hpp"
#include "plan/decomposition.hpp"
#include "run/drawn_fires.hpp"
#include "run/fire_draw.hpp"

namespace burnscape {
namespace {

/// A sample of more than this share of the landscape saves too little to be worth its error.
constexpr double max_sampled_share = 0.4;
/// Fewer fires than this say too little about those elsewhere.
constexpr double min_sampled_fires = 100;

/// Chooses a share of the blocks. Steps by irrational numbers spread them evenly, whatever the grid's shape.
Raster<std::uint8_t> choose_blocks(Box blocks, double share) {
  return tabulate(blocks, [&](Cell block) {
    const double place = block.column * std::numbers::phi + block.row * std::numbers::sqrt2;
    return static_cast<std::uint8_t>(std::fmod(place + 0.5, 1) < share ? 1 : 0);
  });
}

double share_of_cells(const Raster<std::uint8_t>& kept, Box grid) {
  std::int64_t cells = 0;
  for_each_cell(kept.box(), [&](Cell block) {
    cells += kept[block] * intersection(scenario_blocks.cells_of(block), grid).area();
  });
  return static_cast<double>(cells) / static_cast<double>(grid.area());
}

/// Leaves a sample its share of the random fires, so that they lie as close together as in the whole case.
/// Returns the share that it left.
double thin_fires(RandomIgnitions& random, double share) {
  const double fires = random.seasons > 0 ? static_cast<double>(random.seasons) * random.fires_per_season
                                          : static_cast<double>(random.fires);
  const double left = std::clamp(2 * min_sampled_fires / fires, share, 1.0);
  random.fires_per_season *= left;
  random.fires = std::llround(static_cast<double>(random.fires) * left);
  return left;
}

/// Returns the share of the case's fires that a sample holds. That of a lattice or of random fires is
/// `share`.
double share_of_fires(const Inputs& sample, double share) {
  if (sample.seasons) {
    // A zone has all its fires, however little of it is in the sample.
    const auto zones = static_cast<double>(sample.settings.history.zones.size());
    return std::min(1.0, sample.seasons->climate.zone_count() / std::max(zones, 1.0));
  }
  if (!std::holds_alternative<IgnitionFile>(sample.settings.ignitions.pattern)) return share;
  return static_cast<double>(sample.scan.ignitions) /
         static_cast<double>(sample.fires.ignitions->ignition_count());
}

void scale_up(JobSize& size, const Inputs& sample, double cell_share, double fire_share) {
  size.cells = std::llround(static_cast<double>(size.cells) / cell_share);
  size.read_s /= cell_share;
  size.fires = std::llround(static_cast<double>(size.fires) / fire_share);
  size.sweep_s /= fire_share;
  size.unshared_link_s /= fire_share;
  if (size.wind_patches == 0) return;
  const double land_share = static_cast<double>(size.cells) / static_cast<double>(sample.grid().box().area());
  const double patches =
      std::ceil(std::min(land_share, 1.0) * static_cast<double>(sample.wind.patches.patches().area()));
  size.wind_s *= patches / static_cast<double>(size.wind_patches);
  size.wind_patches = std::llround(patches);
}

}  // namespace

std::optional<JobNeeds> measure_sample(Context& context, LoadedCase loaded, int blocks) {
  // What a sample lacks, such as a fuel or a treatment's ground, is no cause for a warning.
  RecordingObserver quiet;
  Context sampling{context.comm, context.resources, quiet, context.stop};
  try {
    const auto landscape =
        std::make_shared<RasterLandscape>(loaded.settings.landscape, loaded.settings.north, quiet);
    const Box grid = landscape->grid().box();
    const double wanted = blocks * static_cast<double>(scenario_blocks.cells_of(Cell{}).area()) /
                          static_cast<double>(grid.area());
    if (wanted > max_sampled_share || loaded.settings.ignitions.only) return std::nullopt;
    Raster<std::uint8_t> chosen = choose_blocks(scenario_blocks.tiles_over(grid), wanted);
    const double share = share_of_cells(chosen, grid);
    landscape->keep_only(scenario_blocks, std::move(chosen));
    auto* random = std::get_if<RandomIgnitions>(&loaded.settings.ignitions.pattern);
    const bool is_drawn = random != nullptr && !loaded.settings.history.is_on;
    const double thinned = is_drawn ? thin_fires(*random, share) : share;

    KeptLandscape kept{landscape};
    const Inputs sample = open_inputs_on(kept, sampling, std::move(loaded), false);
    if (random == nullptr && static_cast<double>(sample.scan.ignitions) < min_sampled_fires)
      return std::nullopt;
    context.observer.begin(Phase::pilot,
                           fmt::format("running a pilot on {:.2g}% of the landscape", 100 * share));
    JobNeeds needs = measure_job(sampling, sample);
    scale_up(needs.size, sample, share, share_of_fires(sample, thinned));
    if (is_drawn)
      needs.held_bytes +=
          drawing_bytes_for(needs.size.fires, 1) + DrawnFires::bytes_per_fire * needs.size.fires;
    return needs;
  } catch (const InputError&) {
    // Only the whole landscape can tell a fault of the case from a gap in the sample.
    return std::nullopt;
  }
}

}  // namespace burnscape
