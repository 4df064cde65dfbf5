#pragma once

#include "kernels/device/buffer.hpp"
#include "kernels/spread/gpu_ground.hpp"
#include "solvers/spread/held_tiles.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// A TilePlace names a storage tile, in an order that can be sorted.
struct TilePlace {
  int row = 0;
  int column = 0;

  [[nodiscard]] Box cells() const { return storage_tiling.cells_of(Cell{column, row}); }
  friend auto operator<=>(const TilePlace&, const TilePlace&) = default;
};
using TilePlaces = std::set<TilePlace>;

/// GpuGrounds keep tiles of landscape, wind and totals on a GPU, for all scenarios and weathers.
class GpuGrounds {
 public:
  /// Totals go to the tally when their tile leaves the device. Without `with_land`, tiles hold only totals.
  GpuGrounds(Gpu& gpu, const LandscapeSource& landscape, bool with_land, const BurnOptions& options,
             std::size_t budget_bytes, Tally& tally);

  /// Names the solved wind, under any recipe. If there is one, this must come before the first tile.
  void use_wind(MeshWind wind) { wind_ = std::move(wind); }
  [[nodiscard]] bool has_wind() const { return wind_.has_value(); }
  [[nodiscard]] std::size_t capacity() const { return tiles_.capacity(tile_bytes()); }

  /// Reads missing tiles with all threads, as far as the host's budget allows. The device may be busy.
  void read_ahead(const TilePlaces& wanted);
  /// Sends the missing tiles. If this throws DeviceFull, no total has been lost.
  void hold(const TilePlaces& wanted);
  [[nodiscard]] const GroundTile& at(TilePlace place) { return tiles_.at(place).ground; }
  /// Moves all totals to the tally.
  void drain();

 private:
  /// A ReadTile is ready to be sent.
  struct ReadTile {
    GroundTile ground;  ///< Its pointers are still null.
    Parcel parcel;
    Packed<LandCell> land;
    Packed<WindPiece> pieces;
    Packed<double> weights;
    Packed<Vec2f> velocities_ms;
    Packed<Vec2f> north;
    Packed<Vec2f> exposure;
  };
  struct SentTile {
    GroundTile ground;
    Buffer<std::byte> parcel;
    Buffer<std::uint32_t> counts;
    Buffer<unsigned long long> layers;
    bool is_drained = false;
  };

  /// Returns about how much of the device one tile takes.
  [[nodiscard]] std::size_t tile_bytes() const;
  [[nodiscard]] ReadTile read(TilePlace place) const;
  void send(TilePlace place, const ReadTile& tile);
  void drain_tile(TilePlace place, SentTile& tile);

  Gpu& gpu_;
  const LandscapeSource& landscape_;
  bool with_land_;
  const BurnOptions& options_;
  Tally& tally_;
  std::optional<MeshWind> wind_;
  std::map<TilePlace, ReadTile> read_;
  HeldTiles<TilePlace, SentTile> tiles_;
};

}  // namespace burnscape
