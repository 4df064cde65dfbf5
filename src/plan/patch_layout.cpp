#include "plan/patch_layout.hpp"

namespace burnscape {

PatchLayout::Axis::Axis(int size, int widest, int margin) : lines_{0}, blend_(margin / 2) {
  const std::int64_t inner = size - 2 * margin;
  const int core = std::max(widest - 2 * margin, margin);
  const std::int64_t count = size <= widest || inner <= core ? 1 : (inner + core - 1) / core;
  for (std::int64_t line = 1; line < count; ++line)
    lines_.push_back(margin + static_cast<int>(inner * line / count));
  lines_.push_back(size);
}

int PatchLayout::Axis::widest(int beyond) const {
  int most = 0;
  for (int patch = 0; patch < count(); ++patch)
    most = std::max(most, end(patch, beyond) - start(patch, beyond));
  return most;
}

int PatchLayout::Axis::patch_at(int place) const {
  return static_cast<int>(std::upper_bound(lines_.begin() + 1, lines_.end() - 1, place) - lines_.begin()) - 1;
}

double PatchLayout::Axis::weight(int patch, int place) const {
  // The share of all the patches beyond a line.
  const auto beyond = [&](int line) {
    if (line == 0 || line == count()) return line == 0 ? 1.0 : 0.0;
    const double way = std::clamp((place + 0.5 - lines_[line] + blend_) / (2 * blend_), 0.0, 1.0);
    return way * way * (3 - 2 * way);
  };
  return beyond(patch) - beyond(patch + 1);
}

PatchLayout::PatchLayout(Box mesh, int widest, int margin)
    : margin_(margin), across_(mesh.width(), widest, margin), down_(mesh.height(), widest, margin) {}

Box PatchLayout::columns_of(Cell patch) const {
  return {across_.start(patch.column, margin_), down_.start(patch.row, margin_),
          across_.end(patch.column, margin_), down_.end(patch.row, margin_)};
}

Box PatchLayout::weighted_columns_of(Cell patch) const {
  const int blend = margin_ / 2;
  return {across_.start(patch.column, blend), down_.start(patch.row, blend), across_.end(patch.column, blend),
          down_.end(patch.row, blend)};
}

Box PatchLayout::patches_over(Box columns) const {
  const Box near = columns.grown(margin_ / 2);
  return {across_.patch_at(near.west), down_.patch_at(near.north), across_.patch_at(near.east - 1) + 1,
          down_.patch_at(near.south - 1) + 1};
}

}  // namespace burnscape
