#include "solvers/spread/gpu_lanes_engine.hpp"

#include "solvers/spread/batch_outcome.hpp"
#include "solvers/spread/cpu_engine.hpp"
#include "solvers/spread/gpu_link_store.hpp"

namespace burnscape {
namespace {

/// A launch has this many batches for each resident warp, so that its slowest batch seldom runs alone.
constexpr std::size_t batches_per_warp = 4;

constexpr std::size_t max_watched_cells = 1 << 20;

/// Replaces a buffer that is too small. The old memory goes first, so both never take room together.
template <class Value>
Value* at_least(Gpu& gpu, Buffer<Value>& buffer, std::size_t size) {
  if (buffer.size() < size) {
    buffer = {};
    buffer = Buffer<Value>(&gpu, size);
  }
  return buffer.data();
}

/// A GpuLaunch collects the batches of one launch of BurnBatches, and the arrays that describe them to the
/// kernel.
struct GpuLaunch {
  std::vector<FireBatch> batches;
  std::vector<GpuBatch> described;  ///< The kernel's form of each batch.
  std::vector<GpuSeed> seeds;
  std::vector<TileKey> tiles_by_batch;       ///< Each batch's storage tiles, one batch after another.
  TileSet tiles;                             ///< The same tiles, without repeats.
  std::vector<WatchedCell> watched;          ///< The asset cells in each batch's window.
  std::vector<std::int64_t> watched_assets;  ///< The asset to which each of those cells belongs.
  std::vector<unsigned long long> fire_sums;
  std::int64_t window_cells = 0;  ///< The area of the largest window.

  void add(FireBatch batch, Box window, const SpreadProblem& problem, const Products& products) {
    const auto end_of = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
    GpuBatch& told = described.emplace_back(GpuBatch{.window = window,
                                                     .first_seed = end_of(seeds),
                                                     .first_tile = end_of(tiles_by_batch),
                                                     .first_watched = end_of(watched),
                                                     .at_ignition = problem.duration_ticks() + 1,
                                                     .weight = problem.weight});
    for (int lane = 0; lane < std::ssize(batch); ++lane) {
      for (std::size_t index = 0; index < batch[lane].cells.size(); ++index) {
        const std::uint32_t delay = std::min(problem.departure_tick(batch[lane], index), told.at_ignition);
        seeds.push_back({batch[lane].cells[index], lane, told.at_ignition - delay});
      }
      told.ember_keys[lane] = problem.ember_key(batch[lane].number);
    }
    for (const FeatureCell& asset :
         products.assets != nullptr ? products.assets->cells_within(window) : std::vector<FeatureCell>()) {
      watched.push_back({asset.cell, 0});
      watched_assets.push_back(asset.ignition);
    }
    told.end_seed = end_of(seeds);
    told.end_watched = end_of(watched);
    for_each_cell(storage_tiling.tiles_over(window), [&](Cell place) {
      tiles.insert(tiles_by_batch.emplace_back(TileKey{problem.links_from, place.row, place.column}));
    });
    window_cells = std::max(window_cells, window.area());
    batches.push_back(std::move(batch));
  }

  /// Returns how many tiles the launch would need with one more batch.
  [[nodiscard]] std::size_t tiles_with(Box window, const SpreadProblem& problem) const {
    std::size_t count = tiles.size();
    for_each_cell(storage_tiling.tiles_over(window), [&](Cell place) {
      count += tiles.contains({problem.links_from, place.row, place.column}) ? 0 : 1;
    });
    return count;
  }

  /// Fills in one batch's outcome and finishes it, once `watched` and `fire_sums` have come back from the
  /// device.
  void report(std::size_t batch, const BatchResult& result, BatchOutcome outcome) const {
    outcome.is_fire = result.is_fire;
    outcome.reached_edge = result.reached_edge;
    std::ranges::copy(result.cells, outcome.cells.begin());
    std::ranges::copy(result.spot_fires, outcome.spot_fires.begin());
    for (std::uint32_t index = described[batch].first_watched; index < described[batch].end_watched;
         ++index) {
      if (watched[index].fires != 0) outcome.assets_hit[watched_assets[index]] |= watched[index].fires;
    }
    const std::size_t each = outcome.fire_sums.size();
    std::ranges::copy(std::span(fire_sums).subspan(batch * each, each), outcome.fire_sums.begin());
    outcome.finish(batches[batch]);
  }
};

template <class Tick>
class GpuLanesEngine final : public SpreadEngine {
 public:
  GpuLanesEngine(Gpu& gpu, const GpuBudget& budget, const SpreadProblems& problems,
                 const BurnOptions& options)
      : gpu_(gpu),
        problems_(problems),
        options_(options),
        warp_budget_bytes_(budget.bytes / 2),
        room_(budget.first_room),
        links_(gpu, problems, options.products.layers, budget.bytes / 8 * 3, tally_,
               [this] { options_.spill_if_full(tally_); }),
        cpu_(make_cpu_engine(problems, options)) {}

  void burn(const NextBatch& next) override {
    while (true) {
      std::vector<FireBatch> batches;
      for (std::optional<FireBatch> one;
           batches.size() < batches_per_warp * gpu_.resident_warps() && (one = next());) {
        batches.push_back(std::move(*one));
      }
      if (batches.empty()) return;
      burn_with_growing_room(std::move(batches));
    }
  }

  Tally take_tally() override {
    links_.drain();
    tally_.add(cpu_->take_tally());
    return std::exchange(tally_, {});
  }

  void release_windows() override { cpu_->release_windows(); }

 private:
  /// Leftovers are the batches that an attempt did not finish, and the room to give them next.
  struct Leftovers {
    std::vector<FireBatch> outgrown;
    std::vector<FireBatch> too_large;
    BatchRoom next_room;
  };

  void burn_with_growing_room(std::vector<FireBatch> batches) {
    const std::size_t total = batches.size();
    for (BatchRoom room = room_; !batches.empty();) {
      Leftovers left = attempt(std::move(batches), room);
      burn_on_cpu(left.too_large);
      batches = std::move(left.outgrown);
      room = left.next_room;
      // If many batches outgrow their room, the next launch's would too, so they start with more.
      if (batches.size() > total / 4) room_ = room;
    }
  }

  Leftovers attempt(std::vector<FireBatch> batches, BatchRoom room) {
    Leftovers left{{}, {}, room};
    GpuLaunch group;
    for (FireBatch& batch : batches) {
      const Box window = window_of(batch, room);
      const SpreadProblem& problem = problems_.of(batch);
      if (GpuLaunch().tiles_with(window, problem) > links_.capacity() ||
          bytes_per_warp(window.area(), room) > warp_budget_bytes_) {
        left.too_large.push_back(std::move(batch));
        continue;
      }
      if (group.tiles_with(window, problem) > links_.capacity() || group.watched.size() > max_watched_cells)
        launch(std::exchange(group, {}), room, left);
      group.add(std::move(batch), window, problem, options_.products);
    }
    if (!group.batches.empty()) launch(std::move(group), room, left);
    return left;
  }

  [[nodiscard]] Box window_of(const FireBatch& batch, BatchRoom room) const {
    const Box reach = intersection(extent_of(batch).grown(room.reach), grid_);
    return window_alignment.cells_of(window_alignment.tiles_over(reach));
  }

  static std::uint32_t pages_for(std::int64_t window_cells, BatchRoom room) {
    return static_cast<std::uint32_t>(std::min<std::int64_t>(room.pages, window_cells / page_cells));
  }

  [[nodiscard]] std::size_t bytes_per_warp(std::int64_t window_cells, BatchRoom room) const {
    return pages_for(window_cells, room) * (lane_arrays_ * page_cells * sizeof(Lanes<Tick>) + 4) +
           window_cells / page_cells * 4 + window_cells / 8;
  }

  void launch(GpuLaunch group, BatchRoom room, Leftovers& left) {
    options_.heartbeat(0);
    std::vector<BatchResult> results;
    try {
      links_.hold(group.tiles);
      results = run(group, room);
    } catch (const std::bad_alloc&) {
      // Something else has taken the device's memory since it was measured.
      std::ranges::move(group.batches, std::back_inserter(left.too_large));
    }
    for (std::size_t index = 0; index < results.size(); ++index) {
      const BatchResult& result = results[index];
      if (result.end == BatchEnd::left_window) left.next_room.reach = 2 * room.reach;
      if (result.end == BatchEnd::out_of_pages) left.next_room.pages = 2 * room.pages;
      if (result.end == BatchEnd::burned) {
        group.report(index, result, {problems_.of(group.batches[index]), options_.products, tally_});
      } else {
        left.outgrown.push_back(std::move(group.batches[index]));
      }
    }
    options_.spill_if_full(tally_);
  }

  std::vector<BatchResult> run(GpuLaunch& group, BatchRoom room) {
    const std::size_t warp_bytes = bytes_per_warp(group.window_cells, room);
    const std::size_t warps = std::min({group.batches.size(), static_cast<std::size_t>(gpu_.resident_warps()),
                                        warp_budget_bytes_ / warp_bytes});
    const std::uint32_t pages = pages_for(group.window_cells, room);
    const std::size_t page_lanes = warps * pages * page_cells;
    const std::size_t places = warps * (group.window_cells / page_cells);
    const std::size_t changed_words = warps * (group.window_cells / window_alignment.side);
    // The warps share one allocation, which every launch leaves as zeros and may divide anew.
    auto* memory = at_least(gpu_, warp_memory_,
                            lane_arrays_ * page_lanes * sizeof(Lanes<Tick>) / 4 + places + changed_words);
    std::uint32_t* page_table = memory + lane_arrays_ * page_lanes * sizeof(Lanes<Tick>) / 4;

    Buffer<std::uint32_t> page_places(&gpu_, warps * pages);
    const Buffer<GpuBatch> batches(&gpu_, group.described);
    const Buffer<GpuSeed> seeds(&gpu_, group.seeds);
    Buffer<std::uint32_t> next_batch(&gpu_, 1);
    Buffer<BatchResult> results(&gpu_, group.batches.size());
    std::vector<GpuTileParts<Tick>> parts(group.tiles_by_batch.size());
    std::ranges::transform(group.tiles_by_batch, parts.begin(),
                           [&](TileKey key) { return links_.parts_of(key); });
    const Buffer<GpuTileParts<Tick>> tiles(&gpu_, parts);
    const Products& products = options_.products;
    Buffer<WatchedCell> watched(&gpu_, group.watched);
    const SumPlan plan = sum_plan_of(problems_.front(), products);
    Buffer<unsigned long long> fire_sums(&gpu_, group.batches.size() * plan.fire_sums() * batch_lanes);
    auto* lanes = reinterpret_cast<Lanes<Tick>*>(memory);
    gpu_.launch(BurnBatches<Tick>{.tiles = tiles.data(),
                                  .batches = batches.data(),
                                  .seeds = seeds.data(),
                                  .batch_count = static_cast<std::uint32_t>(batches.size()),
                                  .next_batch = next_batch.data(),
                                  .results = results.data(),
                                  .grid = grid_,
                                  .spotting = problems_.front().spotting,
                                  .plan = plan,
                                  .watched = watched.data(),
                                  .fire_sums = fire_sums.data(),
                                  .pages_per_warp = pages,
                                  .window_cells = group.window_cells,
                                  .pages = lanes,
                                  .flame_pages = products.has_flames()
                                                     ? reinterpret_cast<FlameLanes<Tick>*>(lanes + page_lanes)
                                                     : nullptr,
                                  .page_places = page_places.data(),
                                  .page_table = page_table,
                                  .changed = page_table + places},
                {.count = static_cast<std::int64_t>(warps)});
    group.watched = watched.read();
    group.fire_sums = fire_sums.read();
    return results.read();
  }

  void burn_on_cpu(std::vector<FireBatch>& batches) {
    if (batches.empty()) return;
    tally_.batches_left_to_cpu += std::ssize(batches);
    burn_each(*cpu_, batches);
  }

  Gpu& gpu_;
  SpreadProblems problems_;
  BurnOptions options_;
  Box grid_ = problems_.front().landscape->grid().box();
  std::size_t lane_arrays_ = options_.products.has_flames() ? 3 : 1;
  std::size_t warp_budget_bytes_;
  BatchRoom room_;
  Tally tally_;
  GpuLinkStore<Tick> links_;
  Buffer<std::uint32_t> warp_memory_;
  std::unique_ptr<SpreadEngine> cpu_;
};

}  // namespace

std::unique_ptr<SpreadEngine> make_gpu_lanes_engine(Gpu& gpu, const GpuBudget& budget,
                                                    const SpreadProblems& problems,
                                                    const BurnOptions& options,
                                                    std::optional<double> duration_s) {
  if (options.keep_arrivals) throw std::logic_error("the GPU engine keeps no arrival times");
  if (problems.front().is_narrow(duration_s.value_or(problems.longest_s())))
    return std::make_unique<GpuLanesEngine<std::uint16_t>>(gpu, budget, problems, options);
  return std::make_unique<GpuLanesEngine<std::uint32_t>>(gpu, budget, problems, options);
}

}  // namespace burnscape
