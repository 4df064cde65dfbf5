#pragma once

#include "base/tile_cache.hpp"
#include "plan/fire_plan.hpp"
#include "run/ignition_ground.hpp"
#include "solvers/climate/climate.hpp"

namespace burnscape {

/// Seasons are a climate, and the ground on which its fires start.
struct Seasons {
  Climate climate;
  IgnitionGround ground;
  std::vector<std::vector<ZonePart>> parts;  ///< For each of the climate's zones. Some of each can burn.
};

/// Collective. Returns the number of fires that each zone has in the first so many seasons.
std::vector<std::int64_t> count_season_fires(Communicator& comm, const Climate& climate, std::int64_t seasons,
                                             int threads, const StopCondition& stop);

/// SeasonFires is the plan for the fires of `history`. The first passes hold the first seasons. Fires are
/// drawn when their task comes, so no rank holds them all.
///
/// A stage's seasons are cut into spans of a few thousand. Each span's fires burn zone by zone and tile by
/// tile, so that the landscape, the wind, the links and the tally of one place serve many seasons.
class SeasonFires final : public FirePlan {
 public:
  SeasonFires(std::shared_ptr<const Seasons> seasons, std::int64_t count,
              std::span<const std::int64_t> fires_by_zone, const Containment& containment);

  /// The most that the plan holds at any time.
  static constexpr std::size_t bytes = 24'000'000;

  [[nodiscard]] int passes() const override { return static_cast<int>(pass_ends_.size()) - 1; }
  [[nodiscard]] double share(int passes) const override {
    return static_cast<double>(pass_ends_[passes]) / static_cast<double>(pass_ends_.back());
  }
  std::int64_t open_stage(Communicator& comm, Range passes) override;
  [[nodiscard]] FireBatch batch_at(std::int64_t task) const override;
  [[nodiscard]] std::optional<Ignition> find_fire(Communicator& comm, std::int64_t id) override;

 private:
  /// A Place is one ZonePart.
  struct Place {
    int zone = 0;
    int part = 0;
    double fires_per_season = 0;
  };
  struct Start {
    std::int32_t season = 0;
    std::int32_t fire = 0;  ///< Its place in `ZoneSeason::start_days`.
    std::int32_t part = 0;
    Cell cell;
  };
  /// A ZoneSpan holds one zone's seasons in one span, and their fires in order of part, with no cells yet.
  struct ZoneSpan {
    std::int64_t first_season = 0;
    std::vector<ZoneSeason> seasons;
    std::vector<Start> starts;
  };

  [[nodiscard]] ZoneSpan draw_span(int zone, Range seasons) const;
  [[nodiscard]] int draw_part(int zone, std::int64_t season, int fire) const;
  /// Gives fires of one part their cells, and sorts them along a space-filling curve.
  void place(int zone, std::span<Start> starts) const;
  [[nodiscard]] Ignition ignition_of(int zone, const ZoneSeason& drawn, const Start& start) const;

  std::shared_ptr<const Seasons> seasons_;
  Containment containment_;
  std::vector<std::int64_t> pass_ends_;
  std::vector<std::vector<double>> cumulative_densities_;  ///< Over each zone's parts.
  std::vector<Place> places_;
  std::int64_t longest_span_;

  std::vector<std::int64_t> first_tasks_;  ///< Each place's first task within a span, and then their number.
  std::unique_ptr<TileCache<ZoneSpan>> spans_;  ///< The key's column is the zone, and its row the span.
  std::unique_ptr<TileCache<std::vector<Start>>>
      placed_;  ///< The key's column is the place, and its row the span.
};

}  // namespace burnscape
