#include "solvers/level_set/level_set_front.hpp"

#include <utility>

namespace burnscape {
namespace {

/// Phi is held within this many node spacings of 0, and the band is where it has not reached that limit.
constexpr float band_width = 4;
/// A fire starts as a disc of this radius, in node spacings, as a point has no inside.
constexpr double first_radius = 0.5;
/// The fastest velocity crosses this share of a node spacing in a step.
constexpr double courant_number = 0.8;
/// A step of `redistance` carries distances this many node spacings further from the front.
constexpr double redistance_step = 0.3;
constexpr Tiling cell_nodes{LevelSetFront::nodes_per_cell};
constexpr std::array<Cell, 4> axis_steps{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

Cell moved(Cell place, Cell step, int times = 1) {
  return {place.column + times * step.column, place.row + times * step.row};
}

Cell centre_node(Cell cell) {
  const Box nodes = cell_nodes.cells_of(cell);
  return {nodes.west + cell_nodes.side / 2, nodes.north + cell_nodes.side / 2};
}

/// Returns van Leer's (1974) mean of two second differences, which is 0 at a kink.
double limited(double a, double b) { return a * b > 0 ? 2 * a * b / (a + b) : 0; }

}  // namespace

std::size_t LevelSetFront::bytes() const {
  return nodes_.values().size_bytes() + minutes_.values().size_bytes() + band_.capacity() * sizeof(BandNode);
}

void LevelSetFront::cover(Box cells) {
  const Box known = minutes_.box();
  if (intersection(cells, known) == cells) return;
  const Box wider = hull(known, cells.grown(8 + std::max(known.width(), known.height()) / 4));
  Raster<Node> nodes(cell_nodes.cells_of(wider), {band_width});
  Raster<float> minutes(wider, no_data_value);
  nodes.paste(nodes_);
  minutes.paste(minutes_);
  nodes_ = std::move(nodes);
  minutes_ = std::move(minutes);
}

void LevelSetFront::add_to_band(Cell place) {
  if (nodes_[place].in_band) return;
  if (!nodes_[place].burnable) {
    const Cell cell = cell_nodes.tile_of(place);
    if (!spread_at_(cell).burnable) return;
    // A node's slopes reach two nodes away.
    cover(Box::of(cell).grown(2));
  }
  nodes_[place].burnable = nodes_[place].in_band = true;
  band_.push_back({place});
}

void LevelSetFront::ignite(Cell cell, double now_s) {
  if (!spread_at_(cell).burnable) return;
  cover(Box::of(cell).grown(2));
  if (minutes_[cell] != no_data_value) return;
  minutes_[cell] = static_cast<float>(now_s / units::minute);
  const Cell centre = centre_node(cell);
  for_each_cell(cell_nodes.cells_of(cell), [&](Cell place) {
    const double distance =
        length(Vec2{1.0 * (place.column - centre.column), 1.0 * (place.row - centre.row)});
    nodes_[place].phi = std::min(nodes_[place].phi, static_cast<float>(distance - first_radius));
    add_to_band(place);
  });
  is_newly_ignited_ = true;
}

void LevelSetFront::move_band() {
  const std::vector<BandNode> last = std::exchange(band_, {});
  for (const BandNode& node : last) nodes_[node.place].in_band = false;
  for (const BandNode& node : last) {
    if (std::fabs(nodes_[node.place].phi) >= band_width && !is_beside_front(node.place)) continue;
    add_to_band(node.place);
    for (const Cell step : axis_steps) add_to_band(moved(node.place, step));
  }
}

OneSided LevelSetFront::slopes_at(Cell place, Cell step) const {
  const auto phi = [&](int times) -> double { return nodes_[moved(place, step, times)].phi; };
  const auto curvature = [&](int times) { return phi(times - 1) - 2 * phi(times) + phi(times + 1); };
  const auto burns = [&](int times) { return nodes_[moved(place, step, times)].burnable; };
  // No slope leads into ground that cannot burn, so no fire comes from there, and none is slowed by it.
  const auto toward = [&](int side) {
    if (!burns(side)) return 0.0;
    const double bend = burns(-side) && burns(2 * side) ? limited(curvature(0), curvature(side)) : 0;
    return side * (phi(side) - phi(0) - bend / 2);
  };
  return {toward(-1), toward(1)};
}

bool LevelSetFront::is_beside_front(Cell place) const {
  return std::ranges::any_of(axis_steps, [&](Cell step) {
    const Node& near = nodes_[moved(place, step)];
    return near.burnable && (near.phi < 0) != (nodes_[place].phi < 0);
  });
}

void LevelSetFront::advect(double seconds) {
  for (BandNode& node : band_) {
    const double hamiltonian =
        node.ellipse->upwind_hamiltonian(slopes_at(node.place, {1, 0}), slopes_at(node.place, {0, 1}));
    node.next = static_cast<float>(nodes_[node.place].phi - seconds * hamiltonian);
  }
  for (const BandNode& node : band_) nodes_[node.place].phi = node.next;
}

void LevelSetFront::note_arrivals(double now_s, double seconds) {
  for (const BandNode& node : band_) {
    const float phi = nodes_[node.place].phi;
    const Cell cell = cell_nodes.tile_of(node.place);
    if (phi < 0 && node.at_start >= 0 && node.place == centre_node(cell) && minutes_[cell] == no_data_value)
      minutes_[cell] =
          static_cast<float>((now_s + seconds * node.at_start / (node.at_start - phi)) / units::minute);
  }
}

/// Takes one step of d(phi)/ds = sign(phi) (1 - |grad phi|) (Sussman et al. 1994). The nodes beside the front
/// keep their values, so the front does not move.
void LevelSetFront::redistance() {
  for (BandNode& node : band_) {
    node.next = nodes_[node.place].phi;
    if (is_beside_front(node.place)) continue;
    const double sign = node.next < 0 ? -1 : 1;
    const auto from_front = [&](Cell step) {
      const OneSided slopes = slopes_at(node.place, step);
      return std::max({0.0, sign * slopes.behind, -sign * slopes.ahead});
    };
    const double distance =
        sign * node.next + redistance_step * (1 - length(Vec2{from_front({1, 0}), from_front({0, 1})}));
    node.next = static_cast<float>(sign * std::clamp<double>(distance, 1e-3, band_width));
  }
  for (const BandNode& node : band_) nodes_[node.place].phi = node.next;
}

double LevelSetFront::step(double now_s, double until_s) {
  for (int pass = 0; is_newly_ignited_ && pass * redistance_step < 1.5 * band_width; ++pass) {
    move_band();
    redistance();
  }
  is_newly_ignited_ = false;
  double fastest = 0;
  for (BandNode& node : band_) {
    node.ellipse = &spread_at_(cell_nodes.tile_of(node.place)).ellipse;
    node.at_start = nodes_[node.place].phi;
    fastest = std::max(fastest, node.ellipse->fastest());
  }
  const double end_s = fastest > 0 ? std::min(until_s, now_s + courant_number / fastest) : until_s;
  // Heun's method is the mean of the start and of two Euler steps.
  advect(end_s - now_s);
  advect(end_s - now_s);
  for (const BandNode& node : band_)
    nodes_[node.place].phi = std::max(-band_width, (node.at_start + node.next) / 2);
  note_arrivals(now_s, end_s - now_s);
  redistance();
  move_band();
  return end_s;
}

}  // namespace burnscape
