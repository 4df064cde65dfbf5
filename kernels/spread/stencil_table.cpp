#include "kernels/spread/stencil_table.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace burnscape {
namespace {

/// A cell has no more links than it takes to span this share of its ellipse.
constexpr double enough_of_ellipse = 0.985;

constexpr Box link_reach{-longest_link, -longest_link, longest_link + 1, longest_link + 1};

/// Appends a piece for each cell on the line between the centres of (0, 0) and `step`. Dividing the link into
/// 2 |columns| |rows| units puts every border crossing at a whole number, so corners are met exactly.
void append_pieces(Cell step, std::vector<LinkPiece>& pieces) {
  const int across = std::abs(step.column);
  const int down = std::abs(step.row);
  const int whole = 2 * std::max(across, 1) * std::max(down, 1);
  Cell walked;
  for (int done = 0; done < whole;) {
    const int next_column = across > 0 ? (2 * walked.column + 1) * std::max(down, 1) : whole;
    const int next_row = down > 0 ? (2 * walked.row + 1) * std::max(across, 1) : whole;
    const int next = std::min({next_column, next_row, whole});
    pieces.push_back({static_cast<std::int8_t>(step.column < 0 ? -walked.column : walked.column),
                      static_cast<std::int8_t>(step.row < 0 ? -walked.row : walked.row),
                      static_cast<float>(next - done) / static_cast<float>(whole)});
    if (next == next_column) ++walked.column;
    if (next == next_row) ++walked.row;
    done = next;
  }
}

/// The fire that a stencil's classes of heading and elongation stand for, at unit head rate on flat ground.
class Ellipse {
 public:
  explicit Ellipse(int stencil) {
    const int elongation = stencil / heading_classes;
    const double angle = (stencil % heading_classes) * 4.0 / heading_classes;  // See diamond_angle.
    const double x = angle <= 2 ? 1 - angle : angle - 3;
    heading_ = unit({x, angle <= 2 ? 1 - std::fabs(x) : std::fabs(x) - 1});
    const double root = 1 + (root_of_longest_fire - 1) * elongation / (elongation_classes - 1);
    length_to_breadth_ = root * root;
    eccentricity_ = std::sqrt(1 - 1 / (length_to_breadth_ * length_to_breadth_));
  }

  /// Returns the front at unit time in a step's direction d. It is (1 - e) d / (|d| - e d.u), for heading u.
  [[nodiscard]] Vec2 front(Cell step) const {
    const Vec2 move{static_cast<double>(step.column), static_cast<double>(-step.row)};
    return (1 - eccentricity_) / (length(move) - eccentricity_ * dot(move, heading_)) * move;
  }

  [[nodiscard]] double area() const {
    return math::pi / ((1 + eccentricity_) * (1 + eccentricity_) * length_to_breadth_);
  }

 private:
  Vec2 heading_;
  double length_to_breadth_;
  double eccentricity_;
};

/// Fits links to an ellipse. Paths that mix two adjacent links reach the line between their fronts f, so the
/// links burn the inscribed polygon, of area sum(f_i x f_{i+1}) / 2. A greedy search enlarges that area.
class LinkPolygon {
 public:
  explicit LinkPolygon(const Ellipse& ellipse) : ellipse_(ellipse) {
    for (const Cell step : {Cell{1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}}) {
      corners_.push_back({step, ellipse.front(step)});
    }
    for (int index = 0; index < size(); ++index) area_ += cross(at(index).front, at(index + 1).front) / 2;
  }

  /// Repeatedly inserts the sum of the two adjacent links that adds most area. `prune` trims the excess.
  void grow() {
    for (int index = 0; index < size(); ++index) weigh_insertion(index);
    while (size() < 2 * max_links && area_ < (1 + enough_of_ellipse) / 2 * ellipse_.area()) {
      const auto best = std::ranges::max_element(corners_, {}, &Corner::worth);
      const int index = static_cast<int>(best - corners_.begin());
      if (best->worth <= 0) return;
      area_ += best->worth;
      corners_.insert(best + 1, {sum_after(index), ellipse_.front(sum_after(index))});
      weigh_insertion(index);
      weigh_insertion(index + 1);
    }
  }

  /// Drops the links that add least area, down to the limits. Many were only steps toward a longer link.
  void prune() {
    for (int index = 0; index < size(); ++index) weigh_removal(index);
    while (true) {
      const auto least = std::ranges::min_element(corners_, {}, &Corner::worth);
      const int index = static_cast<int>(least - corners_.begin());
      if (size() <= max_links && area_ - least->worth < enough_of_ellipse * ellipse_.area()) return;
      area_ -= least->worth;
      corners_.erase(least);
      weigh_removal(index - 1);
      weigh_removal(index);
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(corners_.size()); }
  [[nodiscard]] Cell step(int index) const { return corners_[index].step; }

 private:
  struct Corner {
    Cell step;
    Vec2 front;
    double worth = 0;  ///< The area that inserting after this corner gains, or that removing it loses.
  };

  Corner& at(int index) { return corners_[(index + size()) % size()]; }
  Cell sum_after(int index) {
    return {at(index).step.column + at(index + 1).step.column, at(index).step.row + at(index + 1).step.row};
  }
  static double triangle(Vec2 a, Vec2 b, Vec2 c) { return cross(b - a, c - a) / 2; }

  void weigh_insertion(int index) {
    const Cell sum = sum_after(index);
    at(index).worth =
        link_reach.contains(sum) ? triangle(at(index).front, ellipse_.front(sum), at(index + 1).front) : 0;
  }

  /// The eight neighbours stay, so that fire can follow any path of burnable cells.
  void weigh_removal(int index) {
    const bool is_neighbour = Box::of({0, 0}).grown(1).contains(at(index).step);
    at(index).worth =
        is_neighbour ? ellipse_.area() : triangle(at(index - 1).front, at(index).front, at(index + 1).front);
  }

  Ellipse ellipse_;
  std::vector<Corner> corners_;
  double area_ = 0;
};

std::array<Footprint, run_cells> footprints_of(LinkShape shape, const LinkPiece* pieces) {
  std::array<Footprint, run_cells> runs{};
  link_ticks(shape, pieces, {}, [&](int columns, int rows) {
    for (int lane = 0; lane < run_cells; ++lane)
      runs[lane][(lane + columns + longest_link) / run_cells] |= std::uint64_t{1} << (rows + longest_link);
    // A cell that stops fire makes the test for a pinch read both of its cells.
    return TravelTimeMetric{};
  });
  return runs;
}

StencilTable build_table() {
  StencilTable table;
  Raster<std::uint16_t> shape_of(link_reach);
  for_each_cell(link_reach, [&](Cell step) {
    if (std::gcd(step.column, step.row) != 1) return;
    const std::size_t first = table.pieces.size();
    append_pieces(step, table.pieces);
    shape_of[step] = static_cast<std::uint16_t>(table.shapes.size());
    table.shapes.push_back({static_cast<std::int8_t>(step.column), static_cast<std::int8_t>(step.row),
                            static_cast<std::uint16_t>(table.pieces.size() - first),
                            static_cast<std::uint32_t>(first)});
    table.footprints.push_back(footprints_of(table.shapes.back(), table.pieces.data()));
  });
  table.stencils.resize(stencil_count);
  for (int index = 0; index < stencil_count; ++index) {
    Stencil& stencil = table.stencils[index];
    LinkPolygon links{Ellipse(index)};
    links.grow();
    links.prune();
    for (int link = 0; link < links.size(); ++link)
      stencil.shapes[stencil.count++] = shape_of[links.step(link)];
    // Shapes are numbered in row-major order, which is the order of their targets in memory.
    std::sort(stencil.shapes, stencil.shapes + stencil.count);
  }
  return table;
}

}  // namespace

const StencilTable& stencil_table() {
  static const StencilTable table = build_table();
  return table;
}

}  // namespace burnscape
