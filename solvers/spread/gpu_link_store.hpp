#pragma once

#include <array>
#include <set>

#include "kernels/device/buffer.hpp"
#include "kernels/spread/gpu_kernels.hpp"
#include "solvers/spread/metric_store.hpp"
#include "solvers/spread/spread_problem.hpp"
#include "tally/tally.hpp"

namespace burnscape {

/// A storage tile, under the links of a scenario.
struct TileKey {
  int scenario = 0;
  int row = 0;
  int column = 0;
  friend auto operator<=>(const TileKey&, const TileKey&) = default;
};
using TileSet = std::set<TileKey>;

/// The tiles of links and counts that are on a GPU. The host only reads landscape: behaviour and link times
/// are worked out on the device, and stay there.
template <class Tick>
class GpuLinkStore {
 public:
  /// It calls `drained` after each tile whose sums it has added to the tally.
  GpuLinkStore(Gpu& gpu, SpreadProblems problems, SumLayers layers, std::size_t budget_bytes, Tally& tally,
               std::function<void()> drained);

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// Builds those of up to `capacity` tiles that are missing. Tiles that must make room leave their counts.
  void hold(const TileSet& wanted);
  [[nodiscard]] GpuTileParts<Tick> parts_of(TileKey key) { return tiles_.at(key).parts(); }
  /// Moves all counts to the host.
  void drain();

 private:
  /// What one stream builds with, while the host reads the next tile for the other.
  struct StagingBuffers {
    Stream stream;
    std::shared_ptr<void> pinned_land;
    Buffer<LandCell> land;
    Buffer<TravelTimeMetric> metrics;
    Buffer<FlameParameters> cell_flames;
    std::shared_ptr<void> pinned_fuels;
    Buffer<Fuel> fuels;
    std::shared_ptr<void> pinned_wind;
    Buffer<Vec2f> wind;
  };

  struct HeldTile {
    Buffer<GpuTile<Tick>> tile;
    Buffer<GpuFlameTile> flame_params;
    Buffer<unsigned long long> layers;

    GpuTileParts<Tick> parts() { return {tile.data(), flame_params.data(), layers.data()}; }
  };

  StagingBuffers make_staging(Stream stream);
  /// Returns the wind with its values on the device.
  SurfaceWindView upload(SurfaceWindView wind, StagingBuffers& staging);
  void build(TileKey key, GpuTileParts<Tick> parts, StagingBuffers& staging);
  void compute_metrics(int scenario, Box around, StagingBuffers& staging);
  void drain_tile(TileKey key, GpuTileParts<Tick> parts);

  Gpu& gpu_;
  SpreadProblems problems_;
  int layers_;
  bool with_flame_params_;
  Tally& tally_;
  std::function<void()> drained_;
  std::size_t capacity_;
  Buffer<Stencil> stencils_;
  Buffer<LinkShape> shapes_;
  Buffer<LinkPiece> pieces_;
  std::array<StagingBuffers, 2> staging_;
  MetricStore host_metrics_{problems_, std::size_t{32} << 20,
                            with_flame_params_};  ///< For models with local sources.
  std::map<TileKey, HeldTile> tiles_;
};

}  // namespace burnscape
