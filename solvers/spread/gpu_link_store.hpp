#pragma once

#include <array>
#include <set>

#include "kernels/device/buffer.hpp"
#include "kernels/spread/gpu_kernels.hpp"
#include "solvers/spread/gpu_metrics.hpp"
#include "tally/tally.hpp"

namespace burnscape {

/// A TileKey names a storage tile under the links of one scenario.
struct TileKey {
  int scenario = 0;
  int row = 0;
  int column = 0;
  friend auto operator<=>(const TileKey&, const TileKey&) = default;
};
using TileSet = std::set<TileKey>;

/// A GpuLinkStore holds tiles of links and sums on a GPU. Link times are computed on the device, and stay
/// there.
template <class Tick>
class GpuLinkStore {
 public:
  /// The store calls `drained` after each tile whose sums it has added to the tally.
  GpuLinkStore(Gpu& gpu, const SpreadProblems& problems, SumLayers layers, std::size_t budget_bytes,
               Tally& tally, std::function<void()> drained);

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// Builds any of the wanted tiles, at most `capacity`, that are missing. A tile that is evicted adds its
  /// sums to the tally.
  void hold(const TileSet& wanted);
  [[nodiscard]] GpuTileParts<Tick> parts_of(TileKey key) { return tiles_.at(key).parts(); }
  /// Moves all counts and sums to the host's tally.
  void drain();

 private:
  struct HeldTile {
    Buffer<GpuTile<Tick>> tile;
    Buffer<GpuFlameTile> flame_params;
    Buffer<unsigned long long> layers;

    GpuTileParts<Tick> parts() { return {tile.data(), flame_params.data(), layers.data()}; }
  };

  void build(TileKey key, GpuTileParts<Tick> parts, GpuMetrics& staging);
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
  /// One stream builds a tile while the host reads the next for the other.
  std::array<GpuMetrics, 2> staging_;
  std::map<TileKey, HeldTile> tiles_;
};

}  // namespace burnscape
