#include "solvers/spread/batch_outcome.hpp"
#include "solvers/spread/gpu_launch.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_watched_cells = 1 << 20;

template <class Tick>
class LanesLaunch final : public GpuLaunch {
 public:
  explicit LanesLaunch(GpuWorkspace& workspace) : shared_(workspace) {}

  bool add(GpuTask& task) override {
    const SpreadProblem& problem = *task.problem;
    const Box reach = intersection(
        extent_of(task.batch).grown(shared_.reach_in(task.room, problem.duration_s)), shared_.grid);
    const Box window = window_alignment.cells_of(window_alignment.tiles_over(reach));
    const Box tiles = storage_tiling.tiles_over(window);
    std::size_t links = links_.size();
    std::size_t grounds = grounds_.size();
    for_each_cell(tiles, [&](Cell tile) {
      links += links_.contains(key_of(problem, tile)) ? 0 : 1;
      grounds += grounds_.contains({tile.row, tile.column}) ? 0 : 1;
    });
    const std::int64_t window_cells = std::max(window_cells_, window.area());
    if (links > shared_.links.capacity<Tick>() || grounds > shared_.grounds.capacity() ||
        watched_.size() > max_watched_cells ||
        bytes_per_warp(window_cells, task.room) > shared_.burning_bytes())
      return false;
    window_cells_ = window_cells;
    describe(task, window);
    for_each_cell(tiles, [&](Cell tile) {
      links_.insert(tiles_by_batch_.emplace_back(key_of(problem, tile)));
      grounds_.insert({tile.row, tile.column});
    });
    tasks.push_back(std::move(task));
    return true;
  }

  void prepare() override { shared_.grounds.read_ahead(grounds_); }

  void start() override {
    Gpu* gpu = &shared_.gpu;
    shared_.grounds.hold(grounds_);
    shared_.links.hold<Tick>(links_, shared_.stencils().tables());
    std::vector<GpuTileParts<Tick>> parts(tiles_by_batch_.size());
    std::ranges::transform(tiles_by_batch_, parts.begin(),
                           [&](const LinkKey& key) { return shared_.links.parts_of<Tick>(key); });

    const GpuRoom room = tasks.front().room;
    const auto warps = std::min<std::size_t>(
        {tasks.size(), shared_.burning_bytes() / bytes_per_warp(window_cells_, room),
         static_cast<std::size_t>(gpu->driver().facts_of(typeid(BurnBatches<Tick>)).resident_blocks)});
    const std::size_t pages = pages_for(window_cells_, room);
    const std::size_t page_lanes = warps * pages * page_cells;
    // The warps share one allocation, which every launch leaves as zeros and may divide anew.
    auto* lanes = reinterpret_cast<Lanes<Tick>*>(
        shared_.burning_memory(warps * bytes_per_warp(window_cells_, room), true));
    auto* page_table = reinterpret_cast<std::uint32_t*>(lanes + lane_arrays_ * page_lanes);

    const SumPlan plan = sum_plan_of(shared_.problems.front(), shared_.options.products);
    sent_ = {{gpu, parts},
             {gpu, described_},
             {gpu, seeds_},
             {gpu, 1},
             {gpu, tasks.size()},
             {gpu, watched_},
             {gpu, tasks.size() * plan.fire_sums() * batch_lanes},
             {gpu, warps * pages}};
    gpu->launch(BurnBatches<Tick>{.tiles = sent_.tiles.data(),
                                  .batches = sent_.batches.data(),
                                  .seeds = sent_.seeds.data(),
                                  .batch_count = static_cast<std::uint32_t>(tasks.size()),
                                  .next_batch = sent_.next_batch.data(),
                                  .results = sent_.results.data(),
                                  .stop = gpu->stop_flag(),
                                  .grid = shared_.grid,
                                  .spotting = shared_.problems.front().spotting,
                                  .plan = plan,
                                  .watched = sent_.watched.data(),
                                  .fire_sums = sent_.fire_sums.data(),
                                  .pages_per_warp = static_cast<std::uint32_t>(pages),
                                  .window_cells = window_cells_,
                                  .pages = lanes,
                                  .flame_pages = lane_arrays_ > 1
                                                     ? reinterpret_cast<FlameLanes<Tick>*>(lanes + page_lanes)
                                                     : nullptr,
                                  .page_places = sent_.page_places.data(),
                                  .page_table = page_table,
                                  .changed = page_table + warps * (window_cells_ / page_cells)},
                {.count = static_cast<std::int64_t>(warps)});
  }

  std::vector<GpuTask> collect() override {
    results_ = sent_.results.read();
    watched_ = sent_.watched.read();
    fire_sums_ = sent_.fire_sums.read();
    sent_ = {};
    std::vector<GpuTask> outgrown;
    for (std::size_t index = 0; index < tasks.size(); ++index) {
      if (const GpuEnd end = results_[index].end; end != GpuEnd::burned)
        outgrown.emplace_back(tasks[index]).grow_after(end);
    }
    return outgrown;
  }

  void report() override {
    Tally& tally = shared_.tallies.front();
    for (std::size_t batch = 0; batch < tasks.size(); ++batch) {
      const BatchResult& result = results_[batch];
      if (result.end != GpuEnd::burned) continue;
      BatchOutcome outcome(*tasks[batch].problem, shared_.options.products, tally);
      outcome.is_fire = result.is_fire;
      outcome.reached_edge = result.reached_edge;
      std::ranges::copy(result.cells, outcome.cells.begin());
      std::ranges::copy(result.spot_fires, outcome.spot_fires.begin());
      for (std::uint32_t index = described_[batch].first_watched; index < described_[batch].end_watched;
           ++index) {
        if (watched_[index].fires != 0) outcome.assets_hit[watched_assets_[index]] |= watched_[index].fires;
      }
      const std::size_t each = outcome.fire_sums.size();
      std::ranges::copy(std::span(fire_sums_).subspan(batch * each, each), outcome.fire_sums.begin());
      outcome.finish(tasks[batch].batch);
    }
    shared_.options.spill_if_full(tally);
  }

 private:
  struct Sent {
    Buffer<GpuTileParts<Tick>> tiles;
    Buffer<GpuBatch> batches;
    Buffer<GpuSeed> seeds;
    Buffer<std::uint32_t> next_batch;
    Buffer<BatchResult> results;
    Buffer<WatchedCell> watched;
    Buffer<unsigned long long> fire_sums;
    Buffer<std::uint32_t> page_places;
  };

  static LinkKey key_of(const SpreadProblem& problem, Cell tile) {
    return {problem.links_from, {tile.row, tile.column}, sizeof(Tick)};
  }
  [[nodiscard]] std::size_t pages_for(std::int64_t window_cells, GpuRoom room) const {
    return std::max<std::size_t>(1, std::min<std::size_t>(shared_.cells_in(room), window_cells) / page_cells);
  }
  [[nodiscard]] std::size_t bytes_per_warp(std::int64_t window_cells, GpuRoom room) const {
    return pages_for(window_cells, room) * lane_arrays_ * page_cells * sizeof(Lanes<Tick>) +
           window_cells / page_cells * 4 + window_cells / 8;
  }

  void describe(const GpuTask& task, Box window) {
    const SpreadProblem& problem = *task.problem;
    const auto end_of = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
    GpuBatch& told = described_.emplace_back(GpuBatch{.window = window,
                                                      .first_seed = end_of(seeds_),
                                                      .first_tile = end_of(tiles_by_batch_),
                                                      .first_watched = end_of(watched_),
                                                      .at_ignition = problem.duration_ticks() + 1,
                                                      .weight = problem.weight});
    for (int lane = 0; lane < std::ssize(task.batch); ++lane) {
      const Ignition& fire = task.batch[lane];
      for (std::size_t index = 0; index < fire.cells.size(); ++index) {
        const std::uint32_t delay = std::min(problem.departure_tick(fire, index), told.at_ignition);
        seeds_.push_back({fire.cells[index], lane, told.at_ignition - delay});
      }
      if (problem.spots()) told.ember_keys[lane] = problem.ember_key(fire.number);
    }
    const FeatureCells* assets = shared_.options.products.assets;
    for (const FeatureCell& asset :
         assets != nullptr ? assets->cells_within(window) : std::vector<FeatureCell>()) {
      watched_.push_back({asset.cell, 0});
      watched_assets_.push_back(asset.ignition);
    }
    told.end_seed = end_of(seeds_);
    told.end_watched = end_of(watched_);
  }

  GpuWorkspace& shared_;
  std::size_t lane_arrays_ = shared_.options.products.has_flames() ? 3 : 1;
  std::vector<GpuBatch> described_;  ///< The kernel's form of each task.
  std::vector<GpuSeed> seeds_;
  std::vector<LinkKey> tiles_by_batch_;  ///< Each batch's storage tiles, one batch after another.
  LinkKeys links_;                       ///< The same tiles, without repeats.
  TilePlaces grounds_;
  std::vector<WatchedCell> watched_;          ///< The asset cells in each batch's window.
  std::vector<std::int64_t> watched_assets_;  ///< The asset to which each of those cells belongs.
  std::int64_t window_cells_ = 0;             ///< The area of the largest window.
  Sent sent_;
  std::vector<BatchResult> results_;
  std::vector<unsigned long long> fire_sums_;
};

}  // namespace

std::unique_ptr<GpuLaunch> make_lanes_launch(GpuWorkspace& workspace, GpuWork width) {
  if (width == GpuWork::narrow_lanes) return std::make_unique<LanesLaunch<std::uint16_t>>(workspace);
  return std::make_unique<LanesLaunch<std::uint32_t>>(workspace);
}

}  // namespace burnscape
