#include "solvers/fire/gpu_burner.hpp"

#include <atomic>

#include "solvers/fire/gpu_link_store.hpp"

namespace burnscape {
namespace {

/// Clusters in a batch for each warp in flight: enough that the batch's slowest seldom runs alone.
constexpr std::size_t clusters_per_warp = 4;

/// The clusters of one launch.
struct Batch {
  std::vector<Cluster> clusters;
  std::vector<GpuCluster> described;
  std::vector<GpuSeed> seeds;
  TileSet tiles;
  std::int64_t window_cells = 0;

  void add(Cluster cluster, Box window) {
    const auto first_seed = static_cast<std::uint32_t>(seeds.size());
    for (int lane = 0; lane < std::ssize(cluster); ++lane) {
      for (const Cell cell : cluster[lane].cells) seeds.push_back({cell, lane});
    }
    described.push_back({window, first_seed, static_cast<std::uint32_t>(seeds.size())});
    for_each_cell(storage_tiling.tiles_over(window),
                  [&](Cell place) { tiles.emplace(place.row, place.column); });
    window_cells = std::max(window_cells, window.area());
    clusters.push_back(std::move(cluster));
  }

  [[nodiscard]] std::size_t tiles_with(Box window) const {
    std::size_t count = tiles.size();
    for_each_cell(storage_tiling.tiles_over(window),
                  [&](Cell place) { count += tiles.contains({place.row, place.column}) ? 0 : 1; });
    return count;
  }
};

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
  GpuBurner(Gpu& gpu, const GpuBudget& budget, const FireModel& model, const BurnOptions& options)
      : gpu_(gpu),
        model_(model),
        options_(options),
        warp_budget_bytes_(budget.bytes / 2),
        room_(budget.first_room),
        links_(gpu, model, budget.bytes / 8 * 3,
               [this](const CountTiles::Tile& counts) {
                 tally_.counts.add(counts.view());
                 options_.spill_if_full(tally_);
               }),
        cpu_(make_cpu_burner(model, options)) {}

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
    Batch batch;
    for (Cluster& cluster : clusters) {
      const Box window = window_of(cluster, room);
      if (Batch().tiles_with(window) > links_.capacity() ||
          bytes_per_warp(window.area(), room) > warp_budget_bytes_) {
        left.too_large.push_back(std::move(cluster));
        continue;
      }
      if (batch.tiles_with(window) > links_.capacity()) launch(std::exchange(batch, {}), room, left);
      batch.add(std::move(cluster), window);
    }
    if (!batch.clusters.empty()) launch(std::move(batch), room, left);
    return left;
  }

  [[nodiscard]] Box window_of(const Cluster& cluster, ClusterRoom room) const {
    const Box reach = intersection(extent_of(cluster).grown(room.reach), model_.landscape->grid().box());
    return window_alignment.cells_of(window_alignment.tiles_over(reach));
  }

  static std::uint32_t pages_for(std::int64_t window_cells, ClusterRoom room) {
    return static_cast<std::uint32_t>(std::min<std::int64_t>(room.pages, window_cells / page_cells));
  }

  static std::size_t bytes_per_warp(std::int64_t window_cells, ClusterRoom room) {
    return pages_for(window_cells, room) * (page_cells * sizeof(Lanes<Tick>) + 4) +
           window_cells / page_cells * 4 + window_cells / 8;
  }

  void launch(Batch batch, ClusterRoom room, Leftovers& left) {
    options_.heartbeat();
    std::vector<ClusterResult> results;
    try {
      links_.hold(batch.tiles);
      results = run(batch, room);
    } catch (const std::bad_alloc&) {
      // Something else has taken the device's memory since it was measured.
      std::ranges::move(batch.clusters, std::back_inserter(left.too_large));
    }
    for (std::size_t index = 0; index < results.size(); ++index) {
      const ClusterResult& result = results[index];
      if (result.end == ClusterEnd::left_window) left.next_room.reach = 2 * room.reach;
      if (result.end == ClusterEnd::out_of_pages) left.next_room.pages = 2 * room.pages;
      if (result.end == ClusterEnd::burned) {
        record(batch.clusters[index], result);
      } else {
        left.outgrown.push_back(std::move(batch.clusters[index]));
      }
    }
    options_.spill_if_full(tally_);
  }

  std::vector<ClusterResult> run(const Batch& batch, ClusterRoom room) {
    const std::size_t warp_bytes = bytes_per_warp(batch.window_cells, room);
    const std::size_t warps =
        std::min({batch.clusters.size(), static_cast<std::size_t>(gpu_.resident_warps()),
                  warp_budget_bytes_ / warp_bytes});
    const std::uint32_t pages = pages_for(batch.window_cells, room);
    const std::size_t page_lanes = warps * pages * page_cells;
    const std::size_t places = warps * (batch.window_cells / page_cells);
    const std::size_t changed_words = warps * (batch.window_cells / window_alignment.side);
    // One allocation, which every launch leaves as zeros and may divide anew.
    auto* memory =
        at_least(gpu_, warp_memory_, page_lanes * sizeof(Lanes<Tick>) / 4 + places + changed_words);
    std::uint32_t* page_table = memory + page_lanes * sizeof(Lanes<Tick>) / 4;

    Buffer<std::uint32_t> page_places(&gpu_, warps * pages);
    const Buffer<GpuCluster> clusters(&gpu_, batch.described);
    const Buffer<GpuSeed> seeds(&gpu_, batch.seeds);
    Buffer<std::uint32_t> next_cluster(&gpu_, 1);
    Buffer<ClusterResult> results(&gpu_, batch.clusters.size());
    gpu_.launch(BurnClusters<Tick>{.tiles = links_.directory(),
                                   .clusters = clusters.data(),
                                   .seeds = seeds.data(),
                                   .cluster_count = static_cast<std::uint32_t>(clusters.size()),
                                   .next_cluster = next_cluster.data(),
                                   .results = results.data(),
                                   .at_ignition = static_cast<Tick>(model_.duration_ticks() + 1),
                                   .pages_per_warp = pages,
                                   .window_cells = batch.window_cells,
                                   .pages = reinterpret_cast<Lanes<Tick>*>(memory),
                                   .page_places = page_places.data(),
                                   .page_table = page_table,
                                   .changed = page_table + places},
                {.count = static_cast<std::int64_t>(warps)});
    return results.read();
  }

  void record(const Cluster& cluster, const ClusterResult& result) {
    for (std::size_t lane = 0; lane < cluster.size(); ++lane) {
      if ((result.is_fire >> lane & 1) == 0) continue;
      tally_.fires.push_back({cluster[lane].number, static_cast<std::int64_t>(result.cells[lane]),
                              cluster[lane].origin(), (result.reached_edge >> lane & 1) != 0});
    }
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
  const FireModel& model_;
  BurnOptions options_;
  std::size_t warp_budget_bytes_;
  ClusterRoom room_;
  GpuLinkStore<Tick> links_;
  Buffer<std::uint32_t> warp_memory_;
  std::unique_ptr<Burner> cpu_;
  Tally tally_;
};

}  // namespace

std::unique_ptr<Burner> make_gpu_burner(Gpu& gpu, const GpuBudget& budget, const FireModel& model,
                                        const BurnOptions& options) {
  if (options.keep_arrivals) throw std::logic_error("the GPU engine keeps no arrival times");
  if (model.fits_narrow_lanes())
    return std::make_unique<GpuBurner<std::uint16_t>>(gpu, budget, model, options);
  return std::make_unique<GpuBurner<std::uint32_t>>(gpu, budget, model, options);
}

}  // namespace burnscape
