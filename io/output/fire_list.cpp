#include "io/output/fire_list.hpp"

#include <fmt/format.h>

#include "core/units.hpp"
#include "io/output/text_output.hpp"

namespace burnscape {

FireList::FireList(std::filesystem::path path, const Grid& grid, double duration_s)
    : path_(std::move(path)), grid_(grid), duration_min_(concat(duration_s / units::minute)), file_(path_) {
  file_ << "fire,x,y,scenario,duration_min,cells,area_ha,reached_edge\n";
}

void FireList::add(std::span<const FireRecord> fires) {
  for (const FireRecord& fire : fires) {
    const Vec2 place = grid_.centre_of(fire.origin);
    file_ << fmt::format("{},{:.2f},{:.2f},0,{},{},{:.4f},{:d}\n", written_++, place.x, place.y,
                         duration_min_, fire.cells, static_cast<double>(fire.cells) * grid_.cell_area_ha(),
                         fire.reached_edge);
  }
  if (!file_) close();
}

void FireList::close() { finish_writing(file_, path_); }

}  // namespace burnscape
