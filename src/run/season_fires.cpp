#include "run/season_fires.hpp"

#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

/// These three decide the order of tasks, and so are part of the checkpoint's format.
constexpr std::int64_t max_seasons_in_span = 4096;
constexpr double max_zone_fires_in_span = 100'000;
constexpr double fires_in_task = 12;

std::size_t pick_by_weight(std::span<const double> cumulative, double fraction) {
  return std::upper_bound(cumulative.begin(), cumulative.end() - 1, fraction * cumulative.back()) -
         cumulative.begin();
}

/// Returns a cell's place along Morton's curve through its storage tile.
unsigned place_on_curve(Cell cell) {
  unsigned place = 0;
  for (int bit = 0; 1 << bit < storage_tiling.side; ++bit)
    place |= ((cell.column >> bit & 1) | (cell.row >> bit & 1) << 1) << 2 * bit;
  return place;
}

}  // namespace

std::vector<std::int64_t> count_season_fires(Communicator& comm, const Climate& climate, std::int64_t seasons,
                                             int threads, const StopCondition& stop) {
  const Range own = share_of(seasons, comm.rank(), comm.size());
  std::vector<std::int64_t> counts;
  for (int zone = 0; zone < climate.zone_count(); ++zone) {
    std::atomic<std::int64_t> fires = 0;
    agree_on_errors(comm, [&] {
      parallel_for(threads, own.size(), [&](std::int64_t index) {
        stop.throw_if_met();
        fires += std::ssize(climate.draw_season(zone, own.begin + index).start_days);
      });
    });
    counts.push_back(sum_over_ranks(comm, fires.load()));
  }
  return counts;
}

SeasonFires::SeasonFires(std::shared_ptr<const Seasons> seasons, std::int64_t count,
                         std::span<const std::int64_t> fires_by_zone, const Containment& containment)
    : seasons_(std::move(seasons)),
      containment_(containment),
      pass_ends_(growing_passes(count, 1)),
      longest_span_(
          std::clamp<std::int64_t>(std::llround(max_zone_fires_in_span * static_cast<double>(count) /
                                                static_cast<double>(1 + std::ranges::max(fires_by_zone))),
                                   1, max_seasons_in_span)) {
  for (int zone = 0; zone < std::ssize(fires_by_zone); ++zone) {
    const std::vector<ZonePart>& parts = seasons_->parts[zone];
    std::vector<double>& cumulative = cumulative_densities_.emplace_back();
    double burnable = 0;
    for (const ZonePart& part : parts) {
      cumulative.push_back((cumulative.empty() ? 0 : cumulative.back()) + part.density);
      burnable += part.burnable_density;
    }
    const double fires_per_season = static_cast<double>(fires_by_zone[zone]) / static_cast<double>(count);
    for (int part = 0; part < std::ssize(parts); ++part) {
      if (parts[part].burnable_density > 0)
        places_.push_back({zone, part, fires_per_season * parts[part].burnable_density / burnable});
    }
  }
}

std::int64_t SeasonFires::open_stage(Communicator& /*comm*/, Range passes) {
  const Range stage{pass_ends_[passes.begin], pass_ends_[passes.end]};
  const auto spans = static_cast<int>((stage.size() + longest_span_ - 1) / longest_span_);
  first_tasks_ = {0};
  for (const Place& one : places_)
    first_tasks_.push_back(
        first_tasks_.back() + 1 +
        static_cast<std::int64_t>(one.fires_per_season * static_cast<double>(stage.size()) / spans /
                                  fires_in_task));
  spans_ = std::make_unique<TileCache<ZoneSpan>>(2, [this, stage, spans](Cell key, int /*layer*/) {
    const Range own = share_of(stage.size(), key.row, spans);
    return draw_span(key.column, {stage.begin + own.begin, stage.begin + own.end});
  });
  placed_ = std::make_unique<TileCache<std::vector<Start>>>(4, [this](Cell key, int /*layer*/) {
    const Place& one = places_[key.column];
    const std::shared_ptr<const ZoneSpan> span = spans_->get({one.zone, key.row});
    const auto own = std::ranges::equal_range(span->starts, one.part, {}, &Start::part);
    std::vector<Start> starts(own.begin(), own.end());
    place(one.zone, starts);
    return starts;
  });
  return spans * first_tasks_.back();
}

FireBatch SeasonFires::batch_at(std::int64_t task) const {
  const auto span = static_cast<int>(task / first_tasks_.back());
  const std::int64_t within = task % first_tasks_.back();
  const auto number =
      static_cast<int>(std::ranges::upper_bound(first_tasks_, within) - first_tasks_.begin()) - 1;
  const std::shared_ptr<const std::vector<Start>> starts = placed_->get({number, span});
  const Range own = share_of(std::ssize(*starts), static_cast<int>(within - first_tasks_[number]),
                             static_cast<int>(first_tasks_[number + 1] - first_tasks_[number]));
  const int zone = places_[number].zone;
  const std::shared_ptr<const ZoneSpan> drawn = spans_->get({zone, span});
  FireBatch batch;
  for (const Start& start : std::span(*starts).subspan(own.begin, own.size()))
    batch.push_back(ignition_of(zone, drawn->seasons[start.season - drawn->first_season], start));
  return batch;
}

std::optional<Ignition> SeasonFires::find_fire(Communicator& /*comm*/, std::int64_t id) {
  const Climate& climate = seasons_->climate;
  const std::int64_t season = id / climate.ids_per_season();
  if (season >= pass_ends_.back()) return std::nullopt;
  const auto zone = static_cast<int>(id % climate.ids_per_season() / climate.ids_per_zone());
  ZoneSpan drawn = draw_span(zone, {season, season + 1});
  const auto found = std::ranges::find(drawn.starts, id % climate.ids_per_zone(), &Start::fire);
  if (found == drawn.starts.end()) return std::nullopt;
  place(zone, {&*found, 1});
  return ignition_of(zone, drawn.seasons.front(), *found);
}

SeasonFires::ZoneSpan SeasonFires::draw_span(int zone, Range seasons) const {
  ZoneSpan span{seasons.begin};
  for (auto season = static_cast<std::int32_t>(seasons.begin); season < seasons.end; ++season) {
    const ZoneSeason& drawn = span.seasons.emplace_back(seasons_->climate.draw_season(zone, season));
    for (int fire = 0; fire < std::ssize(drawn.start_days); ++fire)
      span.starts.push_back({season, fire, draw_part(zone, season, fire)});
  }
  std::ranges::sort(span.starts, {}, &Start::part);
  return span;
}

// A fire's part, and then its cell, are tried by the density alone, until a try meets ground that can burn.
// So a treatment that leaves the fuel burnable moves no fire, and one that does not moves only fires of its
// own tiles.
int SeasonFires::draw_part(int zone, std::int64_t season, int fire) const {
  const CounterRng stream = seasons_->climate.stream_for("part", zone, season).add(fire);
  for (std::int64_t attempt = 0;; ++attempt) {
    CounterRng draw = CounterRng(stream).add(attempt);
    const std::size_t number = pick_by_weight(cumulative_densities_[zone], draw.fraction());
    const ZonePart& part = seasons_->parts[zone][number];
    if (draw.add(0).fraction() * part.density < part.burnable_density) return static_cast<int>(number);
  }
}

void SeasonFires::place(int zone, std::span<Start> starts) const {
  if (starts.empty()) return;
  const ZonePart& part = seasons_->parts[zone][starts.front().part];
  std::vector<double> cumulative;
  std::vector<std::optional<Cell>> sites;
  seasons_->ground.for_each_cell_in(part.tile, [&](Cell cell, int code, double density, bool is_burnable) {
    if (code != part.zone || density == 0) return;
    cumulative.push_back((cumulative.empty() ? 0 : cumulative.back()) + density);
    sites.push_back(is_burnable ? std::optional(cell) : std::nullopt);
  });
  if (std::ranges::none_of(sites, &std::optional<Cell>::has_value))
    throw InputError("the landscape, the zones or the density changed during the run; run again");
  for (Start& start : starts) {
    const CounterRng stream = seasons_->climate.stream_for("cell", zone, start.season).add(start.fire);
    std::optional<Cell> site;
    for (std::int64_t attempt = 0; !site; ++attempt)
      site = sites[pick_by_weight(cumulative, CounterRng(stream).add(attempt).fraction())];
    start.cell = *site;
  }
  std::ranges::sort(starts, {}, [](const Start& start) {
    return std::tuple(place_on_curve(start.cell), start.season, start.fire);
  });
}

Ignition SeasonFires::ignition_of(int zone, const ZoneSeason& drawn, const Start& start) const {
  const Climate& climate = seasons_->climate;
  FireCourse course = climate.course_of(zone, start.season, drawn, start.fire, containment_);
  const double cell_m = seasons_->ground.landscape->grid().cell_m;
  const auto cells_in = [&](double area_m2) {
    return std::max<std::int64_t>(1, std::llround(std::ceil(area_m2 / (cell_m * cell_m) - 1e-6)));
  };
  course.max_cells = cells_in(containment_.size_limit_m2);
  course.large_cells = cells_in(climate.zones()[zone].large_fire_m2);
  course.zone = seasons_->parts[zone][start.part].zone;
  return {.number = climate.id_of(zone, start.season, start.fire),
          .cells = {start.cell},
          .course = std::make_shared<const FireCourse>(std::move(course))};
}

}  // namespace burnscape
