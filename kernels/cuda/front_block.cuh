#pragma once

#include "kernels/cuda/front_pages.cuh"

/// One block takes one fire through all its periods, by the rules of period_spread.hpp. Within a period it
/// follows links in waves, each of the earliest cells that wait (Meyer and Sanders 2003, delta-stepping). A
/// cell whose time improves joins a later wave, so the final times depend on no order.
namespace burnscape {

/// The stop flag is in the host's memory, and so is slow to read.
inline constexpr unsigned steps_between_polls = 16;

/// A FrontBlock is one thread's view of the block that burns a fire. All threads reach the same barriers.
template <class Model>
class FrontBlock {
 public:
  /// The counts must be zero.
  __device__ FrontBlock(const FrontJob& job, std::uint32_t fire, FrontCounts& counts)
      : job_(job),
        number_(fire),
        counts_(counts),
        pages_(job, job.fires[fire], counts),
        open_(job.memory.open, job.memory.room, counts.open, counts.end),
        wave_(job.memory.wave, job.memory.room, counts.wave, counts.end),
        burned_(job.memory.burned, job.memory.room, counts.burned, counts.end),
        crossings_(job.memory.crossings, job.memory.room, counts.crossings, counts.end),
        front_(job.memory.front, job.memory.room, counts.front, counts.end),
        embers_(job.memory.embers, job.memory.room, counts.embers, counts.end) {}

  __device__ void burn() {
    if (burn_periods()) report();
    synchronise();
    pages_.release();
    if (threadIdx.x == 0) result().end = static_cast<GpuEnd>(counts_.end);
  }

 private:
  [[nodiscard]] __device__ const GpuFire& fire() const { return job_.fires[number_]; }
  [[nodiscard]] __device__ FrontResult& result() const { return job_.results[number_]; }
  [[nodiscard]] __device__ const Stencil& stencil_at(Cell cell) const {
    return job_.tables.stencils[pages_.metric(cell).stencil];
  }
  [[nodiscard]] __device__ Cell target_of(Cell from, std::uint32_t shape) const {
    return {from.column + job_.tables.shapes[shape].columns, from.row + job_.tables.shapes[shape].rows};
  }
  [[nodiscard]] __device__ bool leads_to_unburned(Cell from, std::uint32_t shape) const {
    return pages_.arrival(target_of(from, shape)) == never;
  }
  /// A Near gives the metrics round a link's start.
  struct Near {
    const FrontPages& pages;
    Cell from;

    __device__ const TravelTimeMetric& operator()(int columns, int rows) const {
      return pages.metric({from.column + columns, from.row + rows});
    }
  };
  [[nodiscard]] __device__ std::uint32_t time_link(Cell from, std::uint32_t shape) const {
    return link_ticks(job_.tables.shapes[shape], job_.tables.pieces, job_.acceleration, Near{pages_, from});
  }
  __device__ void request(Cell from, Box offsets) {
    pages_.request({from.column + offsets.west, from.row + offsets.north, from.column + offsets.east,
                    from.row + offsets.south},
                   periods_begun_);
  }

  /// Waits for all threads, and shows each what the others have added. Returns false if the attempt has
  /// ended.
  __device__ bool synchronise() {
    __syncthreads();
    pages_.refresh();
    open_.refresh();
    wave_.refresh();
    burned_.refresh();
    crossings_.refresh();
    front_.refresh();
    embers_.refresh();
    const bool goes_on = counts_.end == 0;
    __syncthreads();
    return goes_on;
  }

  __device__ bool burn_periods() {
    for (bool is_last = false; !is_last;) {
      first_due_ = periods_begun_ > 0 ? period_.end + 1 : 0;
      period_ = job_.periods[fire().first_period + periods_begun_++];
      const unsigned burned_before = burned_.size();
      if (!spread()) return false;
      const std::int64_t cells = burned_.size();
      if (threadIdx.x == 0 && job_.listing.cells != nullptr)
        job_.listing.daily_cells[fire().first_day + periods_begun_ - 1] = burned_.size();
      is_last = periods_begun_ == fire().periods || cells >= fire().max_cells ||
                (periods_begun_ > fire().held_after && cells >= fire().large_cells);
      burned_.visit([&](BurnedCell& burned) { settle(burned); }, burned_before);
      if (!(is_last ? synchronise() : keep_late_links(burned_before))) return false;
    }
    return true;
  }

  /// Each step asks for cells, computes them and uses them. It is one loop, so that the kernel holds one copy
  /// of the behaviour model.
  __device__ bool spread() {
    std::uint32_t wave_end = period_.begin;
    std::uint32_t stride = 8;
    for (unsigned step = 0; step < 2 || open_.size() > 0; ++step) {
      const unsigned waiting = open_.size();
      if (step == 0) {
        front_.visit([&](const FrontCell& front) { request(front.cell, {-1, -1, 2, 2}); });
      } else if (step == 1) {
        request_crossings();
      } else {
        choose_wave(wave_end);
      }
      if (threadIdx.x == 0 && step % steps_between_polls == 0 && read_fresh(job_.stop) != 0)
        atomicExch(&counts_.end, static_cast<unsigned>(GpuEnd::stopped));
      if (!synchronise()) return false;
      pages_.compute<Model>(job_.weathers[period_.weather]);
      synchronise();
      if (step == 0) {
        front_.visit([&](FrontCell& front) { start_new_links(front); });
      } else if (step == 1) {
        resume_crossings();
        queue_ignitions();
      } else {
        // A wave should hold about a quarter of what waits. Fewer cells leave threads idle, and more are
        // mostly improved again.
        if (4 * wave_.size() <= waiting) wave_end = math::min(wave_end + stride, period_.end);
        stride = 8 * wave_.size() <= waiting ? math::min(2 * stride, 1U << 24) : stride - stride / 2;
        burn_wave();
      }
      if (!synchronise()) return false;
    }
    return true;
  }

  __device__ void start_new_links(FrontCell& front) {
    const int now = pages_.metric(front.cell).stencil;
    if (now == front.stencil) return;
    const Stencil& stencil = job_.tables.stencils[now];
    for (int link = 0; link < stencil.count; ++link) {
      const std::uint16_t shape = stencil.shapes[link];
      if (leads_to_unburned(front.cell, shape) && !job_.tables.stencils[front.stencil].has(shape))
        crossings_.add({front.cell, shape, whole_link});
    }
    front.stencil = now;
  }

  __device__ void request_crossings() {
    crossings_.visit([&](const LinkFire& crossing) {
      request(crossing.from, reach_of(job_.tables.shapes[crossing.shape]));
    });
  }

  __device__ void resume_crossings() {
    crossings_.keep_if([&](LinkFire& crossing) {
      crossing.resume(period_.begin, time_link(crossing.from, crossing.shape));
      if (crossing.then <= period_.end) arrive_by(crossing.from, crossing.shape, crossing.then);
      return crossing.then > period_.end;
    });
  }

  __device__ void queue_ignitions() {
    const auto queue_if_due = [&](const QueuedCell& queued) {
      if (queued.tick >= first_due_ && queued.tick <= period_.end) open_.add(queued);
    };
    for (std::uint32_t seed = fire().first_seed + threadIdx.x; seed < fire().end_seed; seed += front_threads)
      queue_if_due(job_.seeds[seed]);
    embers_.visit([&](const PendingIgnition& ember) {
      queue_if_due({ember.cell, ember.tick, QueuedCell::Kind::ember});
    });
  }

  __device__ void choose_wave(std::uint32_t wave_end) {
    open_.keep_if([&](const QueuedCell& queued) {
      const bool is_reached = queued.kind == QueuedCell::Kind::reached;
      if (is_reached && pages_.arrival(queued.cell) != queued.tick) return false;
      if (queued.tick > wave_end) return true;
      wave_.add(queued);
      request(queued.cell,
              is_reached ? job_.stencil_reaches[pages_.metric(queued.cell).stencil] : Box{0, 0, 1, 1});
      return false;
    });
  }

  /// Gives a thread to each link of the wave's cells.
  __device__ void burn_wave() {
    for (unsigned item = threadIdx.x; item < wave_.size() * max_links; item += front_threads) {
      const QueuedCell queued = wave_[item / max_links];
      const unsigned link = item % max_links;
      if (queued.kind != QueuedCell::Kind::reached) {
        if (link == 0) ignite(queued);
        continue;
      }
      // Fire in a cell that was ignited between two periods leaves when this one begins.
      const std::uint32_t departure = math::max(queued.tick, period_.begin);
      if (const Stencil& stencil = stencil_at(queued.cell); link < stencil.count)
        follow(queued.cell, stencil.shapes[link], departure);
      if (link != 0) continue;
      if (const PendingIgnition ember = ember_from(queued.cell, departure);
          ember.is_ember && ember.tick <= period_.end)
        open_.add({ember.cell, ember.tick, QueuedCell::Kind::ember});
    }
    wave_.drop();
  }

  __device__ void ignite(const QueuedCell& queued) {
    const TravelTimeMetric& metric = pages_.metric(queued.cell);
    if (queued.kind == QueuedCell::Kind::ember ? metric.carries_fire()
                                               : metric.is(TravelTimeMetric::burnable))
      arrive(queued.cell, queued.tick);
  }

  __device__ void follow(Cell from, std::uint32_t shape, std::uint32_t departure) {
    if (~read_fresh(pages_.inverted_arrival(target_of(from, shape))) <= departure) return;
    const std::uint32_t ticks = time_link(from, shape);
    if (ticks != blocked && ticks <= period_.end - departure) arrive_by(from, shape, departure + ticks);
  }

  __device__ void arrive_by(Cell from, std::uint32_t shape, std::uint32_t tick) {
    const Cell cell = target_of(from, shape);
    if (!arrive(cell, tick) || !job_.with_flames) return;
    const FlameKeys keys =
        FlameKeys::of(tick, pages_.flames(cell).flame_cm<float>(
                                pages_.metric(cell), cell.column - from.column, cell.row - from.row));
    atomicMax(&pages_.link_flames(cell).longest, keys.longest);
    atomicMax(&pages_.link_flames(cell).shortest, keys.shortest);
  }

  /// Returns false if fire is known to come sooner.
  __device__ bool arrive(Cell cell, std::uint32_t tick) {
    const std::uint32_t known = ~atomicMax(pages_.inverted_arrival(cell), ~tick);
    if (known == never) burned_.add({cell});
    if (tick < known) open_.add({cell, tick, QueuedCell::Kind::reached});
    return tick <= known;
  }

  /// Returns the ember that a cell throws, which `is_ember` if there is one.
  [[nodiscard]] __device__ PendingIgnition ember_from(Cell cell, std::uint32_t launch) const {
    const Spotting spotting{period_.spot_threshold, job_.ember_delay_ticks};
    if (spotting.threshold == 0 || pages_.flames(cell).crown_cm <= 0) return {};
    const std::uint32_t drawn = Spotting::draw(fire().ember_key, Spotting::key_of(cell));
    if (drawn >= spotting.threshold) return {};
    const Ember ember = spotting.ember(pages_.flames(cell).plume, cell, drawn);
    const bool moves = ember.landing.column != cell.column || ember.landing.row != cell.row;
    return {ember.landing, launch + ember.ticks,
            moves && job_.grid.contains(ember.landing) && ember.ticks < never - launch, cell, launch};
  }

  /// Fills in a cell that burned in this period, whose time is now final, and keeps its ember.
  __device__ void settle(BurnedCell& burned) {
    const Cell cell = burned.cell;
    burned.tick = pages_.arrival(cell);
    if (job_.with_flames)
      burned.flame_cm = pages_.link_flames(cell).flame_cm(burned.tick, pages_.flames(cell));
    const View<const LandCell> land = pages_.ground_at(cell).land;
    const auto is_void = [&](int columns, int rows) {
      return land[{cell.column + columns, cell.row + rows}].ground == Ground::no_data;
    };
    burned.is_on_edge = is_void(-1, 0) || is_void(1, 0) || is_void(0, -1) || is_void(0, 1);
    if (const PendingIgnition ember = ember_from(cell, math::max(burned.tick, period_.begin)); ember.is_ember)
      embers_.add(ember);
  }

  __device__ bool keep_late_links(unsigned burned_before) {
    crossings_.keep_if([&](const LinkFire& late) { return leads_to_unburned(late.from, late.shape); });
    front_.keep_if([&](const FrontCell& front) { return is_on_front(front.cell); });
    burned_.visit([&](const BurnedCell& burned) { keep_links_from(burned.cell, burned.tick); },
                  burned_before);
    if (!synchronise()) return false;
    // For a moment, each target holds the time at which fire would reach it if the weather held.
    const auto known_at = [&](const LinkFire& late) {
      return pages_.inverted_arrival(target_of(late.from, late.shape));
    };
    crossings_.visit([&](const LinkFire& late) { atomicMax(known_at(late), ~late.then); });
    synchronise();
    crossings_.keep_if([&](const LinkFire& late) {
      return late.stays(job_.tables.shapes[late.shape], ~read_fresh(known_at(late)));
    });
    if (!synchronise()) return false;
    // The first at each target has been kept, so this clears them all.
    crossings_.visit([&](LinkFire& late) {
      atomicExch(known_at(late), 0U);
      late.pause(period_.end);
    });
    return synchronise();
  }

  __device__ void keep_links_from(Cell cell, std::uint32_t tick) {
    const Stencil& stencil = stencil_at(cell);
    bool any = false;
    for (int link = 0; link < stencil.count; ++link) {
      const std::uint16_t shape = stencil.shapes[link];
      if (!leads_to_unburned(cell, shape)) continue;
      any = true;
      const LinkShape geometry = job_.tables.shapes[shape];
      if (const std::uint32_t whole = time_link(cell, shape); whole != blocked) {
        crossings_.add({cell, shape, whole_link, math::max(tick, period_.begin) + whole, whole});
      } else if (joins_neighbours(geometry) && !is_barred(geometry, job_.tables.pieces, Near{pages_, cell})) {
        crossings_.add({cell, shape, whole_link});
      }
    }
    if (any && is_on_front(cell)) front_.add({cell, tick, pages_.metric(cell).stencil});
  }

  [[nodiscard]] __device__ bool is_on_front(Cell cell) const {
    for (int index = 0; index < 9; ++index) {
      const Cell near{cell.column - 1 + index % 3, cell.row - 1 + index / 3};
      if (pages_.arrival(near) == never && pages_.metric(near).is(TravelTimeMetric::burnable)) return true;
    }
    return false;
  }

  __device__ void report() {
    for (std::uint32_t seed = fire().first_seed + threadIdx.x; seed < fire().end_seed;
         seed += front_threads) {
      const Cell cell = job_.seeds[seed].cell;
      if (pages_.ground_at(cell).land[cell].ground != Ground::no_data) atomicOr(&result().is_fire, 1U);
    }
    embers_.visit([&](const PendingIgnition& ember) {
      if (pages_.arrival(ember.cell) != ember.tick) return;
      atomicAdd(&result().spot_fires, 1U);
      if (job_.listing.cells != nullptr)
        job_.listing.embers[reserve(job_.progress->listed_embers, 1, job_.listing.max_embers)] = {number_,
                                                                                                  ember};
    });
    if (threadIdx.x == 0) {
      result().cells = burned_.size();
      result().periods = periods_begun_;
      if (job_.listing.cells != nullptr)
        result().first_cell = reserve(job_.progress->listed_cells, burned_.size(), job_.listing.max_cells);
    }
    if (!synchronise()) return;
    if (job_.listing.cells == nullptr) {
      burned_.visit([&](const BurnedCell& burned) { add_to_totals(burned); });
      return;
    }
    for (unsigned index = threadIdx.x; index < burned_.size(); index += front_threads)
      job_.listing.cells[result().first_cell + index] = burned_[index];
  }

  /// Takes items of a listing, and returns the first. If it is full, this ends the attempt, and returns the
  /// spare item beyond its end.
  __device__ std::uint32_t reserve(std::uint32_t& listed, std::uint32_t count, std::uint32_t most) {
    const std::uint32_t first = atomicAdd(&listed, count);
    if (first + count <= most) return first;
    atomicExch(&counts_.end, static_cast<unsigned>(GpuEnd::out_of_room));
    return most;
  }

  __device__ void add_to_totals(const BurnedCell& burned) const {
    const TileTotals totals = pages_.ground_at(burned.cell).totals;
    atomicAdd(&totals.counts[index_in_tile(burned.cell)], 1U);
    if (burned.is_on_edge) atomicOr(&result().reached_edge, 1U);
    const std::uint32_t left = 1;
    const std::uint32_t flame_cm = burned.flame_cm;
    accumulate(CellBurn<std::uint32_t, 1>{burned.cell, &left, &flame_cm, 1, 1}, fire().weight, job_.plan,
               AtomicSums{totals.layers, nullptr});
  }

  const FrontJob& job_;
  std::uint32_t number_;
  FrontCounts& counts_;
  FrontPages pages_;
  BlockList<QueuedCell> open_;  ///< The cells that wait for a wave. Some have since been improved.
  BlockList<QueuedCell> wave_;
  BlockList<BurnedCell> burned_;
  BlockList<LinkFire> crossings_;
  BlockList<FrontCell> front_;
  BlockList<PendingIgnition> embers_;  ///< Those of all cells whose times are final.
  GpuPeriod period_{};
  std::uint32_t periods_begun_ = 0;
  std::uint32_t first_due_ = 0;  ///< Earlier periods have ignited what comes before this tick.
};

template <class Model>
__global__ void __launch_bounds__(front_threads, 2)
    burn_fronts(const __grid_constant__ BurnFronts<Model> kernel) {
  __shared__ FrontCounts counts;
  __shared__ std::uint32_t fire;
  while (true) {
    if (threadIdx.x == 0) {
      counts = {};
      fire = atomicAdd(&kernel.job.progress->next_fire, 1U);
    }
    __syncthreads();
    if (fire >= kernel.job.fire_count) return;
    FrontBlock<Model>(kernel.job, fire, counts).burn();
    __syncthreads();
  }
}

}  // namespace burnscape
