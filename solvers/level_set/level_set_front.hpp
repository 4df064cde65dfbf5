#pragma once

#include <functional>

#include "model/fires.hpp"
#include "solvers/level_set/spread_ellipse.hpp"

namespace burnscape {

/// A CellSpread is what the level set knows of a cell in the present weather.
struct CellSpread {
  bool burnable = false;
  SpreadEllipse ellipse;  ///< In node spacings a second.
};

/// A LevelSetFront is one fire as the region where a field phi is negative (Osher and Sethian 1988). The
/// field obeys d(phi)/dt + H(grad phi) = 0, where H is that of each cell's SpreadEllipse. It is kept near the
/// signed distance to the front, in node spacings, and is stepped only in a narrow band along the front.
class LevelSetFront {
 public:
  /// A cell has so many nodes along each side. The number is odd, so that one lies at the cell's centre.
  static constexpr int nodes_per_cell = 3;

  /// `spread_at` must answer for any cell, even beyond the grid.
  explicit LevelSetFront(std::function<const CellSpread&(Cell)> spread_at)
      : spread_at_(std::move(spread_at)) {}

  void ignite(Cell cell, double now_s);
  /// Takes one time step, which ends at `until_s` or before. It returns when the step ended.
  double step(double now_s, double until_s);

  /// Returns the minutes at which the front passed each cell's centre, or `no_data_value`.
  [[nodiscard]] const Raster<float>& minutes() const { return minutes_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  /// A BandNode is a node of the narrow band.
  struct BandNode {
    Cell place;
    const SpreadEllipse* ellipse;
    float at_start = 0;  ///< Its phi when the step began.
    float next = 0;
  };
  /// A Node has a phi. Where no fire can go, that stays at the band's outer value.
  struct Node {
    float phi;
    bool burnable = false;  ///< It is false until the band has come to the node.
    bool in_band = false;
  };

  void cover(Box cells);
  void add_to_band(Cell place);
  void move_band();
  void advect(double seconds);
  void note_arrivals(double now_s, double seconds);
  void redistance();
  [[nodiscard]] OneSided slopes_at(Cell place, Cell step) const;
  [[nodiscard]] bool is_beside_front(Cell place) const;

  std::function<const CellSpread&(Cell)> spread_at_;
  Raster<Node> nodes_;
  Raster<float> minutes_;
  std::vector<BandNode> band_;
  bool is_newly_ignited_ = false;  ///< Phi is not yet a distance round some ignition.
};

}  // namespace burnscape
