#pragma once

#include <array>
#include <set>

#include "core/tally.hpp"
#include "kernels/buffer.hpp"
#include "kernels/fire/gpu_kernels.hpp"
#include "solvers/fire/fire_model.hpp"

namespace burnscape {

/// Storage tiles, as (row, column).
using TileSet = std::set<std::pair<int, int>>;

/// The tiles of links and counts that are on a GPU. The host only reads landscape: behaviour and link times
/// are worked out on the device, and stay there.
template <class Tick>
class GpuLinkStore {
 public:
  using TakeCounts = std::function<void(const CountTiles::Tile&)>;

  GpuLinkStore(Gpu& gpu, const FireModel& model, std::size_t budget_bytes, TakeCounts take_counts);

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// Builds those of up to `capacity` tiles that are missing. Tiles that must make room leave their counts.
  void hold(const TileSet& wanted);
  [[nodiscard]] View<GpuTile<Tick>* const> directory() const { return {directory_.data(), places_}; }

  /// Moves all counts to the host.
  void drain();

 private:
  /// What one stream builds with, while the host reads the next tile for the other.
  struct Workshop {
    Stream stream;
    std::shared_ptr<void> pinned_land;
    Buffer<LandCell> land;
    Buffer<Pace> paces;
    std::shared_ptr<void> pinned_wind;
    Buffer<Vec2f> wind;
  };

  Workshop make_workshop(Stream stream);
  /// Returns the wind with its values on the device.
  SurfaceWindView upload(SurfaceWindView wind, Workshop& workshop);
  void build(Cell place, GpuTile<Tick>* tile, Workshop& workshop);
  void drain_tile(Cell place, GpuTile<Tick>* tile);

  Gpu& gpu_;
  const FireModel& model_;
  TakeCounts take_counts_;
  std::size_t capacity_;
  Box places_;
  Buffer<Fuel> fuels_;

  Buffer<Stencil> stencils_;
  Buffer<LinkShape> shapes_;
  Buffer<LinkPiece> pieces_;
  Buffer<GpuTile<Tick>*> directory_;
  std::array<Workshop, 2> workshops_;
  std::map<std::pair<int, int>, Buffer<GpuTile<Tick>>> tiles_;
};

}  // namespace burnscape
