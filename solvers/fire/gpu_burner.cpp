#include "solvers/fire/gpu_burner.hpp"

#include <atomic>

#include "solvers/fire/gpu_batch.hpp"

namespace burnscape {
namespace {

/// Clusters in a batch for each warp in flight: enough that the batch's slowest seldom runs alone.
constexpr std::size_t clusters_per_warp = 4;

constexpr std::size_t most_watched_cells = 1 << 20;

/// Replaces a buffer that is too small. The old memory goes first, so both never take room together.
template <class Value>
Value* at_least(Gpu& gpu, Buffer<Value>& buffer, std::size_t size) {
  if (buffer.size() < size) {
    buffer = {};
    buffer = Buffer<Value>(&gpu, size);
  }
  return buffer.data();
}

template <class Tick>
class GpuBurner final : public Burner {
 public:
  GpuBurner(Gpu& gpu, const GpuBudget& budget, FireModels models, const BurnOptions& options)
      : gpu_(gpu),
        models_(models),
        options_(options),
        warp_budget_bytes_(budget.bytes / 2),
        room_(budget.first_room),
        links_(gpu, models, options.products.planes, budget.bytes / 8 * 3, tally_,
               [this] { options_.spill_if_full(tally_); }),
        cpu_(make_cpu_burner(models, options)) {}

  void burn(const NextCluster& next) override {
    while (true) {
      std::vector<Cluster> clusters;
      for (std::optional<Cluster> one;
           clusters.size() < clusters_per_warp * gpu_.resident_warps() && (one = next());) {
        clusters.push_back(std::move(*one));
      }
      if (clusters.empty()) return;
      burn_with_growing_room(std::move(clusters));
    }
  }

  Tally take_tally() override {
    links_.drain();
    tally_.add(cpu_->take_tally());
    return std::exchange(tally_, {});
  }

 private:
  /// What an attempt leaves undone.
  struct Leftovers {
    std::vector<Cluster> outgrown;
    std::vector<Cluster> too_large;
    ClusterRoom next_room;
  };

  void burn_with_growing_room(std::vector<Cluster> clusters) {
    const std::size_t total = clusters.size();
    for (ClusterRoom room = room_; !clusters.empty();) {
      Leftovers left = attempt(std::move(clusters), room);
      burn_on_cpu(left.too_large);
      clusters = std::move(left.outgrown);
      room = left.next_room;
      // Where many outgrow their room, the next batch's would too.
      if (clusters.size() > total / 4) room_ = room;
    }
  }

  Leftovers attempt(std::vector<Cluster> clusters, ClusterRoom room) {
    Leftovers left{{}, {}, room};
    GpuBatch batch;
    for (Cluster& cluster : clusters) {
      const Box window = window_of(cluster, room);
      const FireModel& model = models_.of(cluster);
      if (GpuBatch().tiles_with(window, model) > links_.capacity() ||
          bytes_per_warp(window.area(), room) > warp_budget_bytes_) {
        left.too_large.push_back(std::move(cluster));
        continue;
      }
      if (batch.tiles_with(window, model) > links_.capacity() || batch.watched.size() > most_watched_cells)
        launch(std::exchange(batch, {}), room, left);
      batch.add(std::move(cluster), window, model, options_.products);
    }
    if (!batch.clusters.empty()) launch(std::move(batch), room, left);
    return left;
  }

  [[nodiscard]] Box window_of(const Cluster& cluster, ClusterRoom room) const {
    const Box reach = intersection(extent_of(cluster).grown(room.reach), grid_);
    return window_alignment.cells_of(window_alignment.tiles_over(reach));
  }

  static std::uint32_t pages_for(std::int64_t window_cells, ClusterRoom room) {
    return static_cast<std::uint32_t>(std::min<std::int64_t>(room.pages, window_cells / page_cells));
  }

  [[nodiscard]] std::size_t bytes_per_warp(std::int64_t window_cells, ClusterRoom room) const {
    return pages_for(window_cells, room) * (lane_arrays_ * page_cells * sizeof(Lanes<Tick>) + 4) +
           window_cells / page_cells * 4 + window_cells / 8;
  }

  void launch(GpuBatch batch, ClusterRoom room, Leftovers& left) {
    options_.heartbeat(0);
    std::vector<ClusterResult> results;
    std::vector<std::uint32_t> growth;
    try {
      links_.hold(batch.tiles);
      results = run(batch, room, growth);
    } catch (const std::bad_alloc&) {
      // Something else has taken the device's memory since it was measured.
      std::ranges::move(batch.clusters, std::back_inserter(left.too_large));
    }
    for (std::size_t index = 0; index < results.size(); ++index) {
      const ClusterResult& result = results[index];
      if (result.end == ClusterEnd::left_window) left.next_room.reach = 2 * room.reach;
      if (result.end == ClusterEnd::out_of_pages) left.next_room.pages = 2 * room.pages;
      if (result.end == ClusterEnd::burned) {
        const Cluster& cluster = batch.clusters[index];
        batch.outcome_of(index, result, growth)
            .add_to(tally_, cluster, models_.of(cluster), options_.products);
      } else {
        left.outgrown.push_back(std::move(batch.clusters[index]));
      }
    }
    options_.spill_if_full(tally_);
  }

  std::vector<ClusterResult> run(GpuBatch& batch, ClusterRoom room, std::vector<std::uint32_t>& growth) {
    const std::size_t warp_bytes = bytes_per_warp(batch.window_cells, room);
    const std::size_t warps =
        std::min({batch.clusters.size(), static_cast<std::size_t>(gpu_.resident_warps()),
                  warp_budget_bytes_ / warp_bytes});
    const std::uint32_t pages = pages_for(batch.window_cells, room);
    const std::size_t page_lanes = warps * pages * page_cells;
    const std::size_t places = warps * (batch.window_cells / page_cells);
    const std::size_t changed_words = warps * (batch.window_cells / window_alignment.side);
    // One allocation, which every launch leaves as zeros and may divide anew.
    auto* memory = at_least(gpu_, warp_memory_,
                            lane_arrays_ * page_lanes * sizeof(Lanes<Tick>) / 4 + places + changed_words);
    std::uint32_t* page_table = memory + lane_arrays_ * page_lanes * sizeof(Lanes<Tick>) / 4;

    Buffer<std::uint32_t> page_places(&gpu_, warps * pages);
    const Buffer<GpuCluster> clusters(&gpu_, batch.described);
    const Buffer<GpuSeed> seeds(&gpu_, batch.seeds);
    Buffer<std::uint32_t> next_cluster(&gpu_, 1);
    Buffer<ClusterResult> results(&gpu_, batch.clusters.size());
    std::vector<GpuTileParts<Tick>> parts(batch.tiles_by_cluster.size());
    std::ranges::transform(batch.tiles_by_cluster, parts.begin(),
                           [&](TileKey key) { return links_.parts_of(key); });
    const Buffer<GpuTileParts<Tick>> tiles(&gpu_, parts);
    const Products& products = options_.products;
    Buffer<WatchedCell> watched(&gpu_, batch.watched);
    Buffer<std::uint32_t> grown(&gpu_, batch.clusters.size() * products.area_times_s.size() * cluster_lanes);
    auto* lanes = reinterpret_cast<Lanes<Tick>*>(memory);
    gpu_.launch(BurnClusters<Tick>{.tiles = tiles.data(),
                                   .clusters = clusters.data(),
                                   .seeds = seeds.data(),
                                   .cluster_count = static_cast<std::uint32_t>(clusters.size()),
                                   .next_cluster = next_cluster.data(),
                                   .results = results.data(),
                                   .grid = grid_,
                                   .spotting = models_.front().spotting,
                                   .planes = products.planes,
                                   .breaks = products.breaks,
                                   .area_steps = area_steps_of(models_.front(), products),
                                   .watched = watched.data(),
                                   .growth = grown.data(),
                                   .pages_per_warp = pages,
                                   .window_cells = batch.window_cells,
                                   .pages = lanes,
                                   .flame_pages = products.has_flames() ? reinterpret_cast<FlameLanes<Tick>*>(
                                                                              lanes + page_lanes)
                                                                        : nullptr,
                                   .page_places = page_places.data(),
                                   .page_table = page_table,
                                   .changed = page_table + places},
                {.count = static_cast<std::int64_t>(warps)});
    batch.watched = watched.read();
    growth = grown.read();
    return results.read();
  }

  void burn_on_cpu(std::vector<Cluster>& clusters) {
    if (clusters.empty()) return;
    tally_.clusters_left_to_cpu += std::ssize(clusters);
    std::atomic<std::size_t> next = 0;
    cpu_->burn([&]() -> std::optional<Cluster> {
      const std::size_t index = next++;
      return index < clusters.size() ? std::optional(std::move(clusters[index])) : std::nullopt;
    });
  }

  Gpu& gpu_;
  FireModels models_;
  BurnOptions options_;
  Box grid_ = models_.front().landscape->grid().box();
  std::size_t lane_arrays_ = options_.products.has_flames() ? 3 : 1;
  std::size_t warp_budget_bytes_;
  ClusterRoom room_;
  Tally tally_;
  GpuLinkStore<Tick> links_;
  Buffer<std::uint32_t> warp_memory_;
  std::unique_ptr<Burner> cpu_;
};

}  // namespace

std::unique_ptr<Burner> make_gpu_burner(Gpu& gpu, const GpuBudget& budget, FireModels models,
                                        const BurnOptions& options) {
  if (options.keep_arrivals) throw std::logic_error("the GPU engine keeps no arrival times");
  if (models.fit_narrow_lanes())
    return std::make_unique<GpuBurner<std::uint16_t>>(gpu, budget, models, options);
  return std::make_unique<GpuBurner<std::uint32_t>>(gpu, budget, models, options);
}

}  // namespace burnscape
