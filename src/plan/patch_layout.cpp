#include "plan/patch_layout.hpp"

#include <functional>

namespace burnscape {

PatchLayout::Axis::Axis(int size, int max_side, int margin) : lines_{0}, blend_(margin / 2) {
  const std::int64_t inner = size - 2 * margin;
  const int core = std::max(max_side - 2 * margin, margin);
  const std::int64_t count = size <= max_side || inner <= core ? 1 : (inner + core - 1) / core;
  for (std::int64_t line = 1; line < count; ++line)
    lines_.push_back(margin + static_cast<int>(inner * line / count));
  lines_.push_back(size);
}

int PatchLayout::Axis::widest(int beyond) const {
  int width = 0;
  for (int patch = 0; patch < count(); ++patch)
    width = std::max(width, end(patch, beyond) - start(patch, beyond));
  return width;
}

int PatchLayout::Axis::patch_at(int place) const {
  return static_cast<int>(std::upper_bound(lines_.begin() + 1, lines_.end() - 1, place) - lines_.begin()) - 1;
}

double PatchLayout::Axis::weight(int patch, int place) const {
  // `beyond` gives the summed weight of all the patches past a line.
  const auto beyond = [&](int line) {
    if (line == 0 || line == count()) return line == 0 ? 1.0 : 0.0;
    const double way = std::clamp((place + 0.5 - lines_[line] + blend_) / (2 * blend_), 0.0, 1.0);
    return way * way * (3 - 2 * way);
  };
  return beyond(patch) - beyond(patch + 1);
}

PatchLayout::PatchLayout(Box mesh, int max_side, int margin)
    : margin_(margin), across_(mesh.width(), max_side, margin), down_(mesh.height(), max_side, margin) {}

Box PatchLayout::extent(Cell patch, int beyond) const {
  return {across_.start(patch.column, beyond), down_.start(patch.row, beyond),
          across_.end(patch.column, beyond), down_.end(patch.row, beyond)};
}

Raster<double> PatchLayout::weights(Cell patch, Box columns) const {
  Raster<double> result(columns);
  if (columns.empty()) return result;
  std::vector<double> across(columns.width());
  for (int column = columns.west; double& share : across) share = across_.weight(patch.column, column++);
  for (int row = columns.north; row < columns.south; ++row)
    std::ranges::transform(across, &result[{columns.west, row}],
                           std::bind_front(std::multiplies<>(), down_.weight(patch.row, row)));
  return result;
}

Box PatchLayout::patches_over(Box columns) const {
  const Box near = columns.grown(margin_ / 2);
  return {across_.patch_at(near.west), down_.patch_at(near.north), across_.patch_at(near.east - 1) + 1,
          down_.patch_at(near.south - 1) + 1};
}

}  // namespace burnscape
