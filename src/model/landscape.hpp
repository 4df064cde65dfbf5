#pragma once

#include <cstdint>
#include <limits>
#include <utility>

#include "base/grid.hpp"
#include "base/raster.hpp"
#include "model/fuel_models.hpp"

namespace burnscape {

/// Ground says whether the landscape has data in a cell.
enum class Ground : std::uint8_t {
  no_data,
  mapped,
  unknown_fuel,  ///< `fuel` holds the raster's own code, which is no fuel model.
};

/// Canopy describes a cell's trees. All zeros mean none.
template <class Real>
struct CanopyOf {
  Real cover{};  ///< A fraction.
  Real height_m{};
  Real base_height_m{};
  Real bulk_density_kg_m3{};

  friend bool operator==(const CanopyOf&, const CanopyOf&) = default;
};
using Canopy = CanopyOf<float>;

/// A LandCell is all that is known of one cell, in SI units and on the grid's axes.
struct LandCell {
  Ground ground = Ground::no_data;
  std::int32_t fuel = 0;
  float elevation_m = 0;
  Vec2f gradient;  ///< Points uphill; its length is rise over run.
  Canopy canopy;
  Vec2f north{0, 1};  ///< The unit vector from which the case's directions are measured.

  friend bool operator==(const LandCell&, const LandCell&) = default;
};

/// An ElevationRange spans the ground of some cells. By default it spans none.
struct ElevationRange {
  float lowest_m = std::numeric_limits<float>::max();
  float highest_m = std::numeric_limits<float>::lowest();

  void include(ElevationRange more) {
    *this = {std::min(lowest_m, more.lowest_m), std::max(highest_m, more.highest_m)};
  }
};

/// A LandscapeSource supplies a landscape box by box. A cell's value never depends on the box that was asked
/// for.
class LandscapeSource {
 public:
  virtual ~LandscapeSource() = default;

  [[nodiscard]] virtual const Grid& grid() const = 0;
  /// Reads a box, on any thread. Cells beyond the grid have no data.
  [[nodiscard]] virtual Raster<LandCell> read(Box box) const = 0;
  /// Returns true only if it is known, without reading, that no cell of the box has data.
  [[nodiscard]] virtual bool is_void(Box /*box*/) const { return false; }
  /// Returns the latitude of a point on the map, which sets the depth of the wind's boundary layer there.
  [[nodiscard]] virtual double latitude_at(Vec2 /*point*/) const { return 45; }
  /// Returns the user's own fuel models, which override standard models of the same number.
  [[nodiscard]] virtual std::span<const FuelModel> custom_fuels() const { return {}; }
};

/// A ComputedLandscape takes each cell from a function, and so needs no file.
template <class CellAt>
class ComputedLandscape final : public LandscapeSource {
 public:
  ComputedLandscape(Grid grid, CellAt cell_at) : grid_(std::move(grid)), cell_at_(std::move(cell_at)) {}

  [[nodiscard]] const Grid& grid() const override { return grid_; }
  [[nodiscard]] Raster<LandCell> read(Box box) const override {
    return tabulate(box, [&](Cell cell) { return grid_.box().contains(cell) ? cell_at_(cell) : LandCell{}; });
  }

 private:
  Grid grid_;
  CellAt cell_at_;
};

}  // namespace burnscape
