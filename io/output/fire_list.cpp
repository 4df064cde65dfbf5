#include "io/output/fire_list.hpp"

#include <fmt/format.h>

#include "comm/collectives.hpp"
#include "core/units.hpp"
#include "io/output/text_output.hpp"

namespace burnscape {

void write_fire_list(Communicator& comm, const std::filesystem::path& path,
                     const std::vector<FireRecord>& own, const Grid& grid, double duration_s) {
  std::ofstream file;
  if (comm.is_root()) {
    file.open(path);
    file << "fire,x,y,scenario,duration_min,cells,area_ha,reached_edge\n";
  }
  const std::string duration_min = concat(duration_s / units::minute);
  std::int64_t number = 0;
  for (int rank = 0; rank < comm.size(); ++rank) {
    for (const FireRecord& fire :
         gather_to_root(comm, rank == comm.rank() ? own : std::vector<FireRecord>{})) {
      const Vec2 place = grid.centre_of(fire.origin);
      file << fmt::format("{},{:.2f},{:.2f},0,{},{},{:.4f},{:d}\n", number++, place.x, place.y, duration_min,
                          fire.cells, static_cast<double>(fire.cells) * grid.cell_area_ha(),
                          fire.reached_edge);
    }
  }
  on_root(comm, [&] { finish_writing(file, path); });
}

}  // namespace burnscape
