#pragma once

#include <cstdint>
#include <utility>

#include "base/grid.hpp"
#include "base/raster.hpp"
#include "model/fuel_models.hpp"

namespace burnscape {

enum class Ground : std::uint8_t {
  no_data,
  mapped,
  unknown_fuel,  ///< `fuel` holds the raster's own code, which is no fuel model.
};

struct Canopy {
  float cover = 0;  ///< A fraction.
  float height_m = 0;
  float base_height_m = 0;
  float bulk_density_kg_m3 = 0;
};

/// All that is known of one cell, in SI units and on the grid's axes.
struct LandCell {
  Ground ground = Ground::no_data;
  std::int32_t fuel = 0;
  float elevation_m = 0;
  Vec2f gradient;  ///< Points uphill; its length is rise over run.
  Canopy canopy;
  Vec2f north{0, 1};  ///< The unit vector from which the case's directions are measured.
};

/// Where landscapes come from. A cell's value never depends on the box in which it was asked for.
class LandscapeSource {
 public:
  virtual ~LandscapeSource() = default;

  [[nodiscard]] virtual const Grid& grid() const = 0;
  /// Safe to call from several threads. Cells beyond the grid have no data.
  [[nodiscard]] virtual Raster<LandCell> read(Box box) const = 0;
  /// True only if no cell of the box has data, and that is known without reading it.
  [[nodiscard]] virtual bool is_void(Box /*box*/) const { return false; }
  /// Of the grid's centre; it sets the depth of the wind's boundary layer.
  [[nodiscard]] virtual double latitude_deg() const { return 45; }
  /// Models of the user's own, which come before the standard ones.
  [[nodiscard]] virtual std::span<const FuelModel> custom_fuels() const { return {}; }
};

/// A landscape that is a function of the cell.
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
