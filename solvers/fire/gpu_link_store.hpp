#pragma once

#include <array>
#include <set>

#include "core/tally.hpp"
#include "kernels/buffer.hpp"
#include "kernels/fire/gpu_kernels.hpp"
#include "solvers/fire/fire_model.hpp"
#include "solvers/fire/pace_store.hpp"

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
  GpuLinkStore(Gpu& gpu, FireModels models, SumPlanes planes, std::size_t budget_bytes, Tally& tally,
               std::function<void()> drained);

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// Builds those of up to `capacity` tiles that are missing. Tiles that must make room leave their counts.
  void hold(const TileSet& wanted);
  [[nodiscard]] GpuTileParts<Tick> parts_of(TileKey key) { return tiles_.at(key).parts(); }
  /// Moves all counts to the host.
  void drain();

 private:
  /// What one stream builds with, while the host reads the next tile for the other.
  struct Workshop {
    Stream stream;
    std::shared_ptr<void> pinned_land;
    Buffer<LandCell> land;
    Buffer<Pace> paces;
    Buffer<Blaze> blazes;
    std::shared_ptr<void> pinned_fuels;
    Buffer<Fuel> fuels;
    std::shared_ptr<void> pinned_wind;
    Buffer<Vec2f> wind;
  };

  struct HeldTile {
    Buffer<GpuTile<Tick>> tile;
    Buffer<GpuBlazeTile> blaze;
    Buffer<unsigned long long> planes;

    GpuTileParts<Tick> parts() { return {tile.data(), blaze.data(), planes.data()}; }
  };

  Workshop make_workshop(Stream stream);
  /// Returns the wind with its values on the device.
  SurfaceWindView upload(SurfaceWindView wind, Workshop& workshop);
  void build(TileKey key, GpuTileParts<Tick> parts, Workshop& workshop);
  void find_paces(int scenario, Box around, Workshop& workshop);
  void drain_tile(TileKey key, GpuTileParts<Tick> parts);

  Gpu& gpu_;
  FireModels models_;
  int planes_;
  bool with_blazes_;
  Tally& tally_;
  std::function<void()> drained_;
  std::size_t capacity_;
  Buffer<Stencil> stencils_;
  Buffer<LinkShape> shapes_;
  Buffer<LinkPiece> pieces_;
  std::array<Workshop, 2> workshops_;
  PaceStore host_paces_{models_, std::size_t{32} << 20, with_blazes_};  ///< For models with local sources.
  std::map<TileKey, HeldTile> tiles_;
};

}  // namespace burnscape
