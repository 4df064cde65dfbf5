#pragma once

#include "kernels/spread/gpu_kernels.hpp"
#include "solvers/spread/gpu_grounds.hpp"
#include "solvers/spread/gpu_weathers.hpp"

namespace burnscape {

/// GpuStencils are the StencilTable on a GPU.
class GpuStencils {
 public:
  explicit GpuStencils(Gpu& gpu);

  [[nodiscard]] StencilTables tables() const { return {stencils_.data(), shapes_.data(), pieces_.data()}; }
  /// Returns, for each stencil, the offsets of the cells that its links read.
  [[nodiscard]] const Box* reaches() const { return reaches_.data(); }

 private:
  Buffer<Stencil> stencils_;
  Buffer<LinkShape> shapes_;
  Buffer<LinkPiece> pieces_;
  Buffer<Box> reaches_;
};

/// A LinkKey names a storage tile under the links of one scenario, in lanes of one width.
struct LinkKey {
  int scenario = 0;
  TilePlace place;
  std::size_t tick_bytes = 0;
  friend auto operator<=>(const LinkKey&, const LinkKey&) = default;
};
using LinkKeys = std::set<LinkKey>;

/// A GpuLinkStore holds tiles of links on a GPU. The device times them, and they stay there.
class GpuLinkStore {
 public:
  GpuLinkStore(Gpu& gpu, SpreadProblems problems, GpuGrounds& grounds, const BurnOptions& options,
               std::size_t budget_bytes);

  template <class Tick>
  [[nodiscard]] std::size_t capacity() const {
    return tiles_.capacity(tile_bytes<Tick>());
  }
  /// Builds the wanted tiles that are missing. The grounds must hold their places.
  template <class Tick>
  void hold(const LinkKeys& wanted, StencilTables tables);
  template <class Tick>
  [[nodiscard]] GpuTileParts<Tick> parts_of(const LinkKey& key) {
    LinkTile& held = tiles_.at(key);
    return {reinterpret_cast<GpuTile<Tick>*>(held.links.data()), held.flames.data(),
            grounds_.at(key.place).totals};
  }

 private:
  struct LinkTile {
    Buffer<std::byte> links;
    Buffer<GpuFlameTile> flames;
  };
  /// BoxMetrics hold the metrics round one tile after another, from which its links are timed.
  struct BoxMetrics {
    Buffer<TravelTimeMetric> metrics;
    Buffer<FlameParameters> flames;
  };

  template <class Tick>
  [[nodiscard]] std::size_t tile_bytes() const {
    return sizeof(GpuTile<Tick>) + (with_flames_ ? sizeof(GpuFlameTile) : 0);
  }
  [[nodiscard]] Box cells_of(const LinkKey& key) const {
    return intersection(key.place.cells(), problems_.front().landscape->grid().box());
  }
  /// These two fill `into` for each key in turn, and then call `use` with it.
  void compute_on_device(std::span<const LinkKey> keys, BoxMetrics& into,
                         const std::function<void(const LinkKey&)>& use);
  void compute_on_host(std::span<const LinkKey> keys, BoxMetrics& into,
                       const std::function<void(const LinkKey&)>& use);

  Gpu& gpu_;
  SpreadProblems problems_;
  GpuGrounds& grounds_;
  const BurnOptions& options_;
  bool with_flames_;
  HeldTiles<LinkKey, LinkTile> tiles_;
};

}  // namespace burnscape
