#pragma once

#include "kernels/cuda/atomic_sums.cuh"
#include "kernels/spread/gpu_kernels.hpp"

/// One warp burns one batch, in the order of the CPU's sweeps, with a thread for each link of the current
/// cell. A cell's links have different targets, so times need no atomics. All threads follow the same control
/// flow, and so hold equal copies of each member.
namespace burnscape {

inline constexpr unsigned whole_warp = 0xFFFFFFFFU;
inline constexpr int warp_threads = 32;
static_assert(max_links == warp_threads && batch_lanes == warp_threads);
/// The stop flag is in the host's memory, and reading it costs about as much as relaxing a cell.
inline constexpr unsigned relaxations_between_polls = 1024;

/// LaneWords are a cell's lanes in registers, as 32-bit words.
template <class Tick>
struct alignas(16) LaneWords {
  static constexpr int count = sizeof(Lanes<Tick>) / 4;
  static constexpr bool paired = sizeof(Tick) == 2;
  unsigned words[count];

  __device__ static LaneWords& at(Lanes<Tick>* lanes) { return *reinterpret_cast<LaneWords*>(lanes); }

  /// Subtracts a link's time, saturating at 0. Returns false if no fire has that long left.
  __device__ bool subtract(unsigned ticks) {
    unsigned any = 0;
    for (unsigned& word : words) {
      word = paired ? __vsubus2(word, ticks * 0x10001U) : math::max(word, ticks) - ticks;
      any |= word;
    }
    return any != 0;
  }

  /// Takes the maximum with `before`. Returns false if no lane is above it.
  __device__ bool improve_on(const LaneWords& before) {
    unsigned differences = 0;
    for (int index = 0; index < count; ++index) {
      words[index] =
          paired ? __vmaxu2(words[index], before.words[index]) : math::max(words[index], before.words[index]);
      differences |= words[index] ^ before.words[index];
    }
    return differences != 0;
  }

  /// Returns a bit for each fire that has arrived.
  [[nodiscard]] __device__ unsigned arrived() const {
    unsigned mask = 0;
    for (int lane = 0; lane < batch_lanes; ++lane) {
      const unsigned left = paired ? (words[lane / 2] >> (16 * (lane % 2))) & 0xFFFFU : words[lane % count];
      mask |= (left != 0 ? 1U : 0U) << lane;
    }
    return mask;
  }
};

/// A BatchWarp is one thread's view of the warp that burns a batch.
template <class Tick>
class BatchWarp {
 public:
  __device__ BatchWarp(const BurnBatches<Tick>& job, std::uint32_t batch)
      : job_(job),
        batch_(job.batches[batch]),
        result_(job.results[batch]),
        pages_(job.pages + std::int64_t{blockIdx.x} * job.pages_per_warp * page_cells),
        page_places_(job.page_places + std::int64_t{blockIdx.x} * job.pages_per_warp),
        page_table_(job.page_table + blockIdx.x * (job.window_cells / page_cells)),
        changed_(job.changed + blockIdx.x * (job.window_cells / warp_threads)) {}

  __device__ void burn() {
    heed_stop();
    ignite();
    for (bool southward = true; any_relaxed_ && end_ == GpuEnd::burned; southward = !southward)
      sweep(southward);
    if (end_ == GpuEnd::burned) {
      if (job_.flame_pages != nullptr || job_.spotting.threshold > 0) trace_flames_and_embers();
      watch_assets();
      count();
    }
    clean();
    if (thread_ == 0) result_.end = end_;
  }

 private:
  [[nodiscard]] __device__ const GpuTileParts<Tick>& parts_of(Cell cell) const {
    return tiles_[gpu_tile_of(cell)];
  }
  [[nodiscard]] __device__ GpuTile<Tick>& tile_of(Cell cell) const { return *parts_of(cell).tile; }
  [[nodiscard]] __device__ unsigned flags_of(Cell cell) const {
    return tile_of(cell).flags[index_in_tile(cell)];
  }
  [[nodiscard]] __device__ int words_per_row() const { return window_.width() / warp_threads; }
  [[nodiscard]] __device__ int pages_per_row() const { return window_.width() / page_side; }
  [[nodiscard]] __device__ int place_of(Cell cell) const {
    return (cell.row - window_.north) / page_side * pages_per_row() +
           (cell.column - window_.west) / page_side;
  }
  [[nodiscard]] __device__ Lanes<Tick>* lanes_in(std::uint32_t page, Cell cell) const {
    const int within = (cell.row & (page_side - 1)) * page_side + (cell.column & (page_side - 1));
    return pages_ + (std::int64_t{page} * page_cells + within);
  }
  /// Returns the lanes of a cell of the window, or null if it has no page.
  [[nodiscard]] __device__ Lanes<Tick>* lanes_at(Cell cell) const {
    const std::uint32_t entry = page_table_[place_of(cell)];
    return entry != 0 ? lanes_in(entry - 1, cell) : nullptr;
  }
  [[nodiscard]] __device__ FlameLanes<Tick>& flames_beside(const Lanes<Tick>* lanes) const {
    return job_.flame_pages[lanes - job_.pages];
  }
  /// Returns the cell whose lanes lie at an index of the pages.
  [[nodiscard]] __device__ Cell cell_at(std::int64_t index) const {
    const auto place = static_cast<int>(page_places_[index / page_cells]);
    const auto within = static_cast<int>(index % page_cells);
    return {window_.west + place % pages_per_row() * page_side + within % page_side,
            window_.north + place / pages_per_row() * page_side + within / page_side};
  }
  [[nodiscard]] __device__ std::uint32_t* changed_word(int row, int word) const {
    return changed_ + (std::int64_t{row - window_.north} * words_per_row() + word);
  }
  __device__ void mark_changed(Cell cell) const {
    atomicOr(changed_word(cell.row, (cell.column - window_.west) / warp_threads),
             1U << (cell.column % warp_threads));
  }

  /// Returns the lanes of each `wanted` thread's cell, allocating pages as needed. Returns null to the other
  /// threads, and to all once the batch has outgrown its window or its pages.
  __device__ Lanes<Tick>* reach(Cell cell, bool wanted) {
    const bool inside = wanted && window_.contains(cell);
    const int place = inside ? place_of(cell) : -1;
    std::uint32_t entry = inside ? page_table_[place] : 0;
    for (unsigned lacking = 0; (lacking = __ballot_sync(whole_warp, wanted && entry == 0)) != 0;) {
      const int first = __shfl_sync(whole_warp, place, __ffs(static_cast<int>(lacking)) - 1);
      if (first < 0 || pages_used_ == job_.pages_per_warp) {
        end_ = first < 0 ? GpuEnd::left_window : GpuEnd::out_of_room;
        return nullptr;
      }
      if (thread_ == 0) {
        page_places_[pages_used_] = first;
        page_table_[first] = pages_used_ + 1;
      }
      ++pages_used_;
      if (place == first) entry = pages_used_;
    }
    return wanted ? lanes_in(entry - 1, cell) : nullptr;
  }

  __device__ void heed_stop() {
    if (__ballot_sync(whole_warp, thread_ == 0 && read_fresh(job_.stop) != 0) != 0) end_ = GpuEnd::stopped;
  }

  __device__ void ignite() {
    for (std::uint32_t first = batch_.first_seed; first < batch_.end_seed && end_ == GpuEnd::burned;
         first += warp_threads) {
      const bool has_seed = first + thread_ < batch_.end_seed;
      const GpuSeed seed = job_.seeds[has_seed ? first + thread_ : first];
      const unsigned flags = has_seed ? flags_of(seed.cell) : 0;
      if ((flags & TravelTimeMetric::mapped) != 0) atomicOr(&result_.is_fire, 1U << seed.lane);
      if (Lanes<Tick>* lanes = reach(seed.cell, (flags & TravelTimeMetric::burnable) != 0 && seed.left > 0)) {
        lanes->left[seed.lane] = static_cast<Tick>(seed.left);
        mark_changed(seed.cell);
      }
      __syncwarp();
    }
  }

  __device__ void sweep(bool southward) {
    // Changed cells lie within a link of the rows last relaxed, and fire runs ahead of the sweep.
    int north = math::max(relaxed_north_ - longest_link, window_.north);
    int south = math::min(relaxed_south_ + longest_link, window_.south);
    relaxed_north_ = south;
    relaxed_south_ = north;
    any_relaxed_ = false;
    for (int row = southward ? north : south - 1; row >= north && row < south; row += southward ? 1 : -1) {
      if (!sweep_row(row, true)) continue;
      sweep_row(row, false);
      any_relaxed_ = true;
      relaxed_north_ = math::min(relaxed_north_, row);
      relaxed_south_ = math::max(relaxed_south_, row + 1);
      north = math::max(math::min(north, row - longest_link), window_.north);
      south = math::min(math::max(south, row + 1 + longest_link), window_.south);
    }
  }

  /// Returns the first set bit at or beyond `from` in a direction, or -1 if there is none.
  __device__ static int next_bit(unsigned bits, int from, bool upward) {
    if (from < 0 || from >= warp_threads) return -1;
    if (upward) return __ffs(static_cast<int>(bits & (whole_warp << from))) - 1;
    return warp_threads - 1 - __clz(static_cast<int>(bits & (whole_warp >> (warp_threads - 1 - from))));
  }

  /// Relaxes a row's changed cells, reading 1,024 cells' bits at once. Returns false if none had changed.
  __device__ bool sweep_row(int row, bool eastward) {
    const int step = eastward ? 1 : -1;
    const int start = eastward ? 0 : warp_threads - 1;
    const int groups = (words_per_row() + warp_threads - 1) / warp_threads;
    bool any = false;
    for (int group = 0; group < groups; ++group) {
      const int first_word = (eastward ? group : groups - 1 - group) * warp_threads;
      int word = start;
      int bit = start;
      while (end_ == GpuEnd::burned) {
        const unsigned own =
            first_word + thread_ < words_per_row() ? read_fresh(changed_word(row, first_word + thread_)) : 0;
        const int own_bit = next_bit(own, thread_ == word ? bit : start, eastward);
        word = next_bit(__ballot_sync(whole_warp, own_bit >= 0), word, eastward);
        if (word < 0) break;
        bit = __shfl_sync(whole_warp, own_bit, word);
        if (thread_ == 0) atomicAnd(changed_word(row, first_word + word), ~(1U << bit));
        relax({window_.west + (first_word + word) * warp_threads + bit, row});
        if (++relaxations_ % relaxations_between_polls == 0) heed_stop();
        any = true;
        bit += step;
      }
    }
    return any;
  }

  __device__ void relax(Cell cell) {
    const PackedLink<Tick> link = tile_of(cell).links[index_in_tile(cell)][thread_];
    LaneWords<Tick> offer = LaneWords<Tick>::at(lanes_in(page_table_[place_of(cell)] - 1, cell));
    const bool in_time = offer.subtract(link.ticks) && link.ticks != 0;
    const Cell target{cell.column + link.columns, cell.row + link.rows};
    if (Lanes<Tick>* lanes = reach(target, in_time)) {
      const LaneWords<Tick> before = LaneWords<Tick>::at(lanes);
      if (offer.improve_on(before)) {
        LaneWords<Tick>::at(lanes) = offer;
        mark_changed(target);
      }
    }
    __syncwarp();
    if (job_.spotting.threshold > 0 && end_ == GpuEnd::burned && (flags_of(cell) & torching_flag) != 0)
      throw_embers(cell);
  }

  /// Returns the ember of this thread's fire from a torching cell. Its `ticks` are those left at landing, or
  /// 0 if there is no ember.
  [[nodiscard]] __device__ Ember own_ember(Cell from) const {
    const std::uint32_t drawn = Spotting::draw(batch_.ember_keys[thread_], Spotting::key_of(from));
    if (drawn >= job_.spotting.threshold) return {};
    const Ember ember =
        job_.spotting.ember(parts_of(from).flame_params->plumes[index_in_tile(from)], from, drawn);
    const Tick left = lanes_at(from)->left[thread_];
    const bool moves = ember.landing.column != from.column || ember.landing.row != from.row;
    return {ember.landing,
            left > ember.ticks && moves && job_.grid.contains(ember.landing) ? left - ember.ticks : 0};
  }

  __device__ void throw_embers(Cell from) {
    const auto [landing, left] = own_ember(from);
    const bool may_catch =
        left > 0 && (!window_.contains(landing) || (flags_of(landing) & carries_fire_flag) != 0);
    Lanes<Tick>* lanes = reach(landing, may_catch);
    const bool catches = lanes != nullptr && lanes->left[thread_] < left;
    if (catches) {
      lanes->left[thread_] = static_cast<Tick>(left);
      mark_changed(landing);
    }
    for (unsigned fires = __ballot_sync(whole_warp, catches); fires != 0; fires &= fires - 1) {
      const int row = __shfl_sync(whole_warp, landing.row, __ffs(static_cast<int>(fires)) - 1);
      relaxed_north_ = math::min(relaxed_north_, row);
      relaxed_south_ = math::max(relaxed_south_, row + 1);
    }
    __syncwarp();
  }

  /// Traces flames and counts spot fires, once times are final. A thread takes a link for the flames, and a
  /// fire for the embers.
  __device__ void trace_flames_and_embers() {
    unsigned spot_fires = 0;
    for (std::int64_t index = 0; index < std::int64_t{pages_used_} * page_cells; ++index) {
      const Tick left = pages_[index].left[thread_];
      if (__ballot_sync(whole_warp, left != 0) == 0) continue;
      const Cell cell = cell_at(index);
      if ((flags_of(cell) & torching_flag) != 0) {
        const Ember ember = own_ember(cell);
        const Lanes<Tick>* there = ember.ticks > 0 ? lanes_at(ember.landing) : nullptr;
        if (there != nullptr && there->left[thread_] == ember.ticks) ++spot_fires;
      }
      if (job_.flame_pages != nullptr) trace(cell, pages_[index]);
    }
    result_.spot_fires[thread_] = spot_fires;
  }

  __device__ void trace(Cell cell, const Lanes<Tick>& from) {
    const int index = index_in_tile(cell);
    const PackedLink<Tick> link = tile_of(cell).links[index][thread_];
    const Cell target{cell.column + link.columns, cell.row + link.rows};
    if (const Lanes<Tick>* to = link.ticks != 0 && window_.contains(target) ? lanes_at(target) : nullptr)
      trace_link<Tick>(from, link.ticks, parts_of(cell).flame_params->link_flames_cm[index][thread_], *to,
                       flames_beside(to));
    __syncwarp();
  }

  __device__ void watch_assets() {
    for (std::uint32_t index = batch_.first_watched + thread_; index < batch_.end_watched;
         index += warp_threads) {
      if (Lanes<Tick>* lanes = lanes_at(job_.watched[index].cell))
        job_.watched[index].fires = LaneWords<Tick>::at(lanes).arrived();
    }
  }

  /// Shows a burned cell to `accumulate`, and clears its flames.
  __device__ void sum_cell(Cell cell, const Lanes<Tick>* lanes, std::uint32_t fires) {
    const GpuTileParts<Tick>& parts = parts_of(cell);
    FlameLanes<Tick>* flames = job_.flame_pages != nullptr ? &flames_beside(lanes) : nullptr;
    if (flames != nullptr)
      settle_flames<Tick>(*lanes, *flames, parts.flame_params->head_flames_cm[index_in_tile(cell)]);
    accumulate(
        CellBurn<Tick, batch_lanes>{cell, lanes->left, flames != nullptr ? flames->longest.left : lanes->left,
                                    batch_.at_ignition, fires},
        batch_.weight, job_.plan,
        AtomicSums{parts.totals.layers,
                   job_.fire_sums + (&batch_ - job_.batches) * job_.plan.fire_sums() * batch_lanes});
    if (flames != nullptr) *flames = {};
  }

  /// Counts and sums the burned cells, a thread to a cell. Thread i also adds up the area of fire i.
  __device__ void count() {
    unsigned long long area = 0;
    unsigned reached_edge = 0;
    for (std::int64_t index = thread_; index < std::int64_t{pages_used_} * page_cells;
         index += warp_threads) {
      const LaneWords<Tick> lanes = LaneWords<Tick>::at(pages_ + index);
      const unsigned fires = lanes.arrived();
      if (fires != 0) {
        const Cell cell = cell_at(index);
        if (job_.plan.wants_any()) sum_cell(cell, pages_ + index, __popc(fires));
        atomicAdd(&parts_of(cell).totals.counts[index_in_tile(cell)], static_cast<unsigned>(__popc(fires)));
        if ((flags_of(cell) & on_edge_flag) != 0) reached_edge |= fires;
      }
      area += __popc(transposed(fires));
    }
    result_.cells[thread_] = area;
    if (reached_edge != 0) atomicOr(&result_.reached_edge, reached_edge);
  }

  /// Transposes the 32 x 32 matrix of bits whose rows are the threads' words, by swapping ever smaller
  /// blocks.
  [[nodiscard]] __device__ unsigned transposed(unsigned bits) const {
    unsigned low = 0x0000FFFFU;
    for (int half = warp_threads / 2; half > 0; half /= 2, low ^= low << half) {
      const unsigned other = __shfl_xor_sync(whole_warp, bits, half);
      bits = (thread_ & half) == 0 ? (bits & low) | ((other & low) << half)
                                   : (bits & ~low) | ((other & ~low) >> half);
    }
    return bits;
  }

  __device__ void clean() {
    __syncwarp();
    for (std::int64_t index = thread_; index < std::int64_t{pages_used_} * page_cells;
         index += warp_threads) {
      LaneWords<Tick>::at(pages_ + index) = {};
    }
    for (std::uint32_t page = thread_; page < pages_used_; page += warp_threads)
      page_table_[page_places_[page]] = 0;
    const std::int64_t words = end_ == GpuEnd::burned ? 0 : window_.area() / warp_threads;
    for (std::int64_t word = thread_; word < words; word += warp_threads) changed_[word] = 0;
    __syncwarp();
  }

  const BurnBatches<Tick>& job_;
  const GpuBatch& batch_;
  const Box window_ = batch_.window;
  View<const GpuTileParts<Tick>> tiles_{job_.tiles + batch_.first_tile,
                                        Tiling{gpu_tile_side}.tiles_over(window_)};
  BatchResult& result_;
  Lanes<Tick>* pages_;
  std::uint32_t* page_places_;
  std::uint32_t* page_table_;
  std::uint32_t* changed_;
  int thread_ = static_cast<int>(threadIdx.x);
  std::uint32_t pages_used_ = 0;
  std::uint32_t relaxations_ = 0;
  int relaxed_north_ = window_.north;
  int relaxed_south_ = window_.south;
  bool any_relaxed_ = true;
  GpuEnd end_ = GpuEnd::burned;
};

template <class Tick>
__global__ void __launch_bounds__(warp_threads, sizeof(Tick) == 2 ? 16 : 8)
    burn_batches(const __grid_constant__ BurnBatches<Tick> job) {
  while (true) {
    const std::uint32_t batch =
        __shfl_sync(whole_warp, threadIdx.x == 0 ? atomicAdd(job.next_batch, 1U) : 0, 0);
    if (batch >= job.batch_count) return;
    BatchWarp<Tick>(job, batch).burn();
  }
}

}  // namespace burnscape
