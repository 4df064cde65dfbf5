#include "solvers/spread/fire_front.hpp"

#include "kernels/device/simd_target.hpp"
#include "model/fire_course.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t cells_between_heartbeats = 20000;
/// This is about twice what the metrics and links of a burned cell, and of those round it, usually take.
constexpr std::int64_t most_field_bytes_per_cell = 600;

/// This is `std::erase_if` for the opposite test, without a branch, which the processor could not predict
/// here.
template <class Item, class Test>
void keep_if(std::vector<Item>& items, Test test) {
  Item* kept = items.data();
  for (const Item item : items) {
    *kept = item;
    kept += static_cast<int>(test(*kept));
  }
  items.erase(items.begin() + (kept - items.data()), items.end());
}

/// Returns the inverted arrival times at a run's worth of offsets from a cell.
Unsigneds gather_arrivals(const std::uint32_t* here, const std::int32_t* offsets) {
  return Unsigneds{here[offsets[0]], here[offsets[1]], here[offsets[2]], here[offsets[3]],
                   here[offsets[4]], here[offsets[5]], here[offsets[6]], here[offsets[7]]};
}

}  // namespace

FireFront::FireFront(const SpreadSettings& settings, LandTiles& land, const BurnOptions& options)
    : heartbeat_(options.heartbeat),
      grid_(settings.landscape->grid().box()),
      spotting_(settings.spotting),
      acceleration_(settings.acceleration),
      with_flames_(options.products.has_flames()),
      field_(land, with_flames_ || settings.spots()),
      window_(grid_, with_flames_),
      offsets_(stencil_count) {}

std::optional<double> FireFront::burn(const SpreadProblem& problem, std::span<const Period> periods,
                                      const Ignition& ignition, const Limits& limits) {
  // Links that were timed for one fire alone lack those that led to its burned cells.
  if (!std::exchange(limits_, limits).shares_links) field_.clear();
  ember_key_ = problem.ember_key(ignition.number);
  burned_cells_ = next_heartbeat_ = 0;
  borrowed_bytes_ = 0;
  front_.clear();
  crossings_.clear();
  pending_.clear();
  landed_.clear();
  daily_cells_.clear();
  for (std::size_t index = 0; index < ignition.cells.size(); ++index)
    pending_.push_back({ignition.cells[index], problem.departure_tick(ignition, index)});
  window_.centre_on(ignition.origin());
  try {
    for (const Period& period : periods) {
      field_.use(problem, period.weather);
      if (!limits.shares_links) field_.clear();
      now_ = begin_ = problem.ticks_within(period.begin_s);
      end_ = problem.ticks_within(period.end_s);
      cells_at_clearing_.reset();
      spotting_.threshold = period.spot_probability ? Spotting::threshold_of(*period.spot_probability)
                                                    : problem.spotting.threshold;
      is_last_period_ = &period == &periods.back();
      queue_.begin_at(begin_);
      run_vectorised([&] {
        start_new_links();
        resume_crossings();
      });
      ignite_due();
      run_vectorised([&] { spread(); });
      if (!is_last_period_) run_vectorised([&] { keep_late_links(); });
      keep_late_embers();
      if (!ignition.course) continue;
      daily_cells_.push_back(window_.keep_first(ignition.course->max_cells));
      if (daily_cells_.back() >= ignition.course->max_cells ||
          ignition.course->is_held(daily_cells_.size() - 1, daily_cells_.back()))
        break;
    }
  } catch (const OutOfMemory&) {
    return (now_ + 1.0) / (problem.duration_ticks() + 1.0);
  }
  return std::nullopt;
}

void FireFront::start_new_links() {
  for (FrontCell& front : front_) {
    const int now = field_.run_at(front.cell).metrics.stencil[LandTile::lane_of(front.cell)];
    if (now == front.stencil) continue;
    ++stamp_;
    for (const std::uint16_t shape : table_.stencils[std::exchange(front.stencil, now)].links())
      stamps_[shape] = stamp_;
    const Stencil& stencil = table_.stencils[now];
    for_each_bit(links_to_unburned(front.cell, now), [&](int link) {
      if (stamps_[stencil.shapes[link]] != stamp_)
        crossings_.push_back({front.cell, stencil.shapes[link], whole_link});
    });
  }
}

void FireFront::resume_crossings() {
  for (LinkFire& crossing : crossings_) crossing.resume(begin_, time_link(crossing.from, crossing.shape));
  keep_if(crossings_, [&](const LinkFire& crossing) {
    if (crossing.then <= end_)
      arrive(target_of(crossing.from, crossing.shape), crossing.then, crossing.shape);
    return crossing.then > end_;
  });
}

void FireFront::ignite_due() {
  const auto is_due = [&](const PendingIgnition& pending) { return pending.tick <= end_; };
  for (const PendingIgnition& pending : pending_) {
    if (!is_due(pending)) continue;
    ignite(pending);
    if (pending.is_ember) landed_.push_back(pending);
  }
  std::erase_if(pending_, is_due);
}

void FireFront::ignite(const PendingIgnition& pending) {
  const TravelTimeMetric metric = field_.metric_at(pending.cell);
  if (!(pending.is_ember ? metric.carries_fire() : metric.is(TravelTimeMetric::burnable))) return;
  mark_burned(pending.cell);
  if (pending.tick < window_.arrival(pending.cell)) arrive(pending.cell, pending.tick, no_link);
}

void FireFront::arrive(Cell cell, std::uint32_t tick, std::uint16_t shape) {
  std::uint32_t& known = *window_.inverted_arrival(cell);
  if (~tick < known) return;
  queue_.push({cell, tick, shape, ~tick > known});
  known = ~tick;
}

void FireFront::spread() {
  queue_.drain([&](const std::vector<Arrival>& arrivals, std::uint32_t first_tick) {
    now_ = first_tick;
    keep_within_limits();
    // NOLINTNEXTLINE(modernize-loop-convert): the bucket may grow meanwhile.
    for (std::size_t next = 0; next < arrivals.size(); ++next) {
      const Arrival arrival = arrivals[next];
      if (arrival.is_first && window_.arrival(arrival.cell) == arrival.tick)
        expand(arrival.cell, arrival.tick);
    }
    settle(arrivals);
  });
}

void FireFront::keep_within_limits() {
  if (field_.bytes() > limits_.field_bytes + borrowed_bytes_) make_room_in_field();
  if (burned_cells_ < next_heartbeat_) return;
  next_heartbeat_ = burned_cells_ + cells_between_heartbeats;
  heartbeat_(burned_cells_);
  // A window is held twice while it is moved to a larger one.
  if (2 * window_.bytes() + borrowed_bytes_ > limits_.window_bytes) throw OutOfMemory();
}

void FireFront::make_room_in_field() {
  // If the field is full again after few cells, it cannot hold the front, and would be computed over and
  // over.
  if (cells_at_clearing_ && (burned_cells_ - *cells_at_clearing_) * most_field_bytes_per_cell <
                                static_cast<std::int64_t>(field_.bytes())) {
    borrowed_bytes_ = field_.bytes() * 3 / 2 - limits_.field_bytes;
    next_heartbeat_ = 0;
    return;
  }
  field_.clear();
  cells_at_clearing_ = burned_cells_;
}

void FireFront::expand(Cell cell, std::uint32_t tick) {
  mark_burned(cell);
  FieldRun& run = field_.run_at(cell);
  const int stencil = run.metrics.stencil[LandTile::lane_of(cell)];
  const std::int32_t* ticks = links_of(cell, run);
  // Fire in a cell that was ignited between two periods leaves when this one begins.
  const std::uint32_t departure = std::max(tick, begin_);
  const auto ticks_left = static_cast<std::int32_t>(std::min(end_ - departure, blocked - 1U));
  const std::uint32_t* here = window_.inverted_arrival(cell);
  // A link that ties matters only for its flame.
  const std::uint32_t to_beat = ~departure - (with_flames_ ? 0 : 1);
  std::uint32_t sooner = 0;
  Ints too_long{};
  for (int first = 0; first < table_.stencils[stencil].count; first += run_cells) {
    const auto link_ticks = load<Ints>(ticks + first);
    const Unsigneds known = gather_arrivals(here, &offsets_[stencil][first]);
    const Ints in_time = link_ticks <= ticks_left;
    sooner |= bits_of(in_time & (to_beat - math::bits_as<Unsigneds>(link_ticks) >= known)) << first;
    too_long |= ~in_time & (known == 0);
  }
  for_each_bit(sooner, [&](int link) {
    const std::uint16_t shape = table_.stencils[stencil].shapes[link];
    arrive(target_of(cell, shape), departure + ticks[link], shape);
  });
  if (!is_last_period_ && any(too_long)) unfinished_.push_back({cell, tick, stencil});
  if (spotting_.threshold > 0 && run.flames.crown_cm[LandTile::lane_of(cell)] > 0)
    throw_ember(cell, departure);
}

void FireFront::throw_ember(Cell cell, std::uint32_t launch) {
  const std::uint32_t drawn = Spotting::draw(ember_key_, Spotting::key_of(cell));
  if (drawn >= spotting_.threshold) return;
  const int lane = LandTile::lane_of(cell);
  const Ember ember = spotting_.ember(field_.plumes_at(cell, 1U << lane)[lane], cell, drawn);
  if (ember.landing == cell || !grid_.contains(ember.landing) || ember.ticks >= never - launch) return;
  const PendingIgnition& pending =
      thrown_.emplace_back(PendingIgnition{ember.landing, launch + ember.ticks, true, cell, launch});
  if (pending.tick <= end_) ignite(pending);
}

void FireFront::settle(std::span<const Arrival> arrivals) {
  bool any_ignited = false;
  for (const Arrival& arrival : arrivals) {
    if (window_.arrival(arrival.cell) != arrival.tick) continue;
    burned_cells_ += arrival.is_first ? 1 : 0;
    any_ignited = any_ignited || arrival.shape == no_link;
    if (!with_flames_ || arrival.shape == no_link) continue;
    const FieldRun& run = field_.run_at(arrival.cell);
    const int lane = LandTile::lane_of(arrival.cell);
    const LinkShape step = table_.shapes[arrival.shape];
    window_.flames(arrival.cell)
        .add(run.flames_at(lane).flame_cm<float>(run.metric_at(lane), step.columns, step.rows));
  }
  if (!with_flames_ || !any_ignited) return;
  // A cell to which no link brought the fire has the head's flame.
  for (const Arrival& arrival : arrivals) {
    FireWindow::LinkFlames& flames = window_.flames(arrival.cell);
    if (window_.arrival(arrival.cell) == arrival.tick && flames.longest_cm == 0)
      flames.add(field_.run_at(arrival.cell).flames_at(LandTile::lane_of(arrival.cell)).flame_cm(1));
  }
}

void FireFront::keep_late_links() {
  now_ = end_;
  const auto known_at = [&](const LinkFire& late) -> std::uint32_t& {
    return window_.inverted_arrival(late.from)[shape_offsets_[late.shape]];
  };
  keep_if(crossings_, [&](const LinkFire& late) { return known_at(late) == 0; });
  for (const FrontCell& front : unfinished_) {
    if (window_.arrival(front.cell) != front.tick) continue;
    const std::uint32_t links = links_to_unburned(front.cell, front.stencil);
    if (links == 0) continue;
    front_.push_back(front);
    const std::int32_t* ticks = links_of(front.cell, field_.run_at(front.cell));
    for_each_bit(links, [&](int link) {
      const std::uint16_t shape = table_.stencils[front.stencil].shapes[link];
      if (const std::uint32_t whole = ticks[link]; whole != blocked) {
        crossings_.push_back({front.cell, shape, whole_link, std::max(front.tick, begin_) + whole, whole});
      } else if (joins_neighbours(table_.shapes[shape]) && can_ever_cross(front.cell, table_.shapes[shape])) {
        crossings_.push_back({front.cell, shape, whole_link});
      }
    });
  }
  unfinished_.clear();
  keep_if(front_, [&](const FrontCell& front) { return is_on_front(front.cell); });

  // For a moment, each target holds the time at which fire would reach it if the weather held.
  for (const LinkFire& late : crossings_) known_at(late) = std::max(known_at(late), ~late.then);
  keep_if(crossings_,
          [&](const LinkFire& late) { return late.stays(table_.shapes[late.shape], ~known_at(late)); });
  // The first at each target has been kept, so this clears them all.
  for (LinkFire& late : crossings_) {
    known_at(late) = 0;
    late.pause(end_);
  }
}

void FireFront::keep_late_embers() {
  for (const PendingIgnition& ember : thrown_) {
    if (ember.launch == std::max(window_.arrival(ember.from), begin_))
      (ember.tick <= end_ ? landed_ : pending_).push_back(ember);
  }
  thrown_.clear();
}

const std::int32_t* FireFront::links_of(Cell cell, FieldRun& run) {
  const int lane = LandTile::lane_of(cell);
  if ((run.timed_cells >> lane & 1) == 0) time_links(cell, run);
  return run.links->ticks[lane];
}

void FireFront::time_links(Cell cell, FieldRun& run) {
  if (run.links == nullptr) run.links = &field_.new_links();
  run_vectorised([&] {
    const Cell first = LandTile::first_in_run(cell);
    const std::uint32_t* here = window_.inverted_arrival(first);
    // This is a bit for each cell of a run that fire may still reach, or has reached only since `now_`.
    const auto still_open = [&](const std::uint32_t* cells) {
      return limits_.shares_links ? ~0U : bits_of(load<Unsigneds>(cells) <= ~now_);
    };
    const unsigned cells = (still_open(here) & bits_of(run.metrics.carries_fire()) & ~run.timed_cells) |
                           1U << LandTile::lane_of(cell);
    timer_.time(
        first, cells, [&](Cell near) -> const MetricRun& { return field_.run_at(near); },
        [&](int shape) { return still_open(here + shape_offsets_[shape]); });
    for_each_bit(cells, [&](int lane) {
      const Stencil& stencil = table_.stencils[run.metrics.stencil[lane]];
      std::int32_t* ticks = run.links->ticks[lane];
      std::fill_n(&ticks[(stencil.count - 1) & -run_cells], run_cells, blocked);
      for (const std::uint16_t shape : stencil.links()) *ticks++ = timer_.ticks(shape, lane);
    });
    run.timed_cells |= cells;
  });
}

std::uint32_t FireFront::time_link(Cell from, std::uint32_t shape) {
  if (limits_.shares_links) {
    FieldRun& run = field_.run_at(from);
    const Stencil& stencil = table_.stencils[run.metrics.stencil[LandTile::lane_of(from)]];
    if (const int link = stencil.position_of(shape); link >= 0) return links_of(from, run)[link];
  }
  return link_ticks(table_.shapes[shape], table_.pieces.data(), acceleration_, [&](int columns, int rows) {
    return field_.metric_at({from.column + columns, from.row + rows});
  });
}

std::uint32_t FireFront::links_to_unburned(Cell cell, int stencil) const {
  std::uint32_t links = 0;
  for (int first = 0; first < table_.stencils[stencil].count; first += run_cells)
    links |= bits_of(gather_arrivals(window_.inverted_arrival(cell), &offsets_[stencil][first]) == 0)
             << first;
  return links;
}

bool FireFront::can_ever_cross(Cell from, LinkShape to_neighbour) {
  return !is_barred(to_neighbour, table_.pieces.data(), [&](int columns, int rows) {
    return field_.metric_at({from.column + columns, from.row + rows});
  });
}

bool FireFront::is_on_front(Cell cell) {
  unsigned unburned = 0;
  for (int row = 0; row < 3; ++row)
    unburned |=
        (bits_of(load<Unsigneds>(window_.inverted_arrival({cell.column - 1, cell.row - 1 + row})) == 0) & 7)
        << (4 * row);
  for (; unburned != 0; unburned &= unburned - 1) {
    const int near = std::countr_zero(unburned);
    if (field_.metric_at({cell.column - 1 + near % 4, cell.row - 1 + near / 4})
            .is(TravelTimeMetric::burnable))
      return true;
  }
  return false;
}

void FireFront::mark_burned(Cell cell) {
  window_.mark_burned(cell);
  if (window_.stride() != offsets_stride_) find_offsets();
}

void FireFront::find_offsets() {
  offsets_stride_ = window_.stride();
  std::ranges::transform(table_.shapes, shape_offsets_.begin(), [&](LinkShape shape) {
    return static_cast<std::int32_t>(shape.rows * offsets_stride_ + shape.columns);
  });
  for (int index = 0; index < stencil_count; ++index)
    std::ranges::transform(table_.stencils[index].links(), offsets_[index].begin(),
                           [&](std::uint16_t shape) { return shape_offsets_[shape]; });
}

}  // namespace burnscape
