#include "kernels/fire/stencil_table.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace burnscape {
namespace {

/// Links stop being added once the polygon that they span holds this share of the ellipse.
constexpr double enough_of_ellipse = 0.985;

constexpr Box link_reach{-longest_link, -longest_link, longest_link + 1, longest_link + 1};

/// Walks from the centre of cell (0, 0) to that of `step`. In units of 1 / (2 |columns| |rows|) of the
/// link, every crossing of a cell border is a whole number, so a corner is met exactly.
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

/// A fire of unit head rate on flat ground.
class Ellipse {
 public:
  explicit Ellipse(int stencil) {
    const int elongation = stencil / heading_classes;
    const double angle = (stencil % heading_classes) * 4.0 / heading_classes;  // As by diamond_angle.
    const double x = angle <= 2 ? 1 - angle : angle - 3;
    heading_ = unit({x, angle <= 2 ? 1 - std::fabs(x) : std::fabs(x) - 1});
    const double root = 1 + (root_of_longest_fire - 1) * elongation / (elongation_classes - 1);
    length_to_breadth_ = root * root;
    eccentricity_ = std::sqrt(1 - 1 / (length_to_breadth_ * length_to_breadth_));
  }

  /// Where the fire is after unit time, in the direction of a step.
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

/// Paths made of two links reach the straight line between their fronts, so a stencil burns the polygon
/// inscribed in the ellipse. From the eight neighbours, keep inserting the sum of the two adjacent links
/// that adds most to that polygon.
std::vector<Cell> fit_links(const Ellipse& ellipse) {
  std::vector<Cell> steps{{1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}};
  const auto next = [&](std::size_t index) { return steps[(index + 1) % steps.size()]; };
  const auto sum_after = [&](std::size_t index) {
    return Cell{steps[index].column + next(index).column, steps[index].row + next(index).row};
  };
  const auto gain_after = [&](std::size_t index) {
    if (!link_reach.contains(sum_after(index))) return 0.0;
    const Vec2 corner = ellipse.front(steps[index]);
    return cross(ellipse.front(sum_after(index)) - corner, ellipse.front(next(index)) - corner) / 2;
  };

  std::vector<double> gains;
  double area = 0;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    gains.push_back(gain_after(index));
    area += cross(ellipse.front(steps[index]), ellipse.front(next(index))) / 2;
  }
  while (steps.size() < most_links && area < enough_of_ellipse * ellipse.area()) {
    const auto best = std::ranges::max_element(gains) - gains.begin();
    area += gains[best];
    steps.insert(steps.begin() + best + 1, sum_after(best));
    gains[best] = gain_after(best);
    gains.insert(gains.begin() + best + 1, gain_after(best + 1));
  }
  return steps;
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
  });
  table.stencils.resize(stencil_count);
  for (int index = 0; index < stencil_count; ++index) {
    Stencil& stencil = table.stencils[index];
    for (const Cell step : fit_links(Ellipse(index))) stencil.shapes[stencil.count++] = shape_of[step];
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
