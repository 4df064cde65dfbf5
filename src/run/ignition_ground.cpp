#include "run/ignition_ground.hpp"

#include "base/curve.hpp"
#include "base/hash.hpp"
#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "model/fire_course.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

/// A raster with more zones than this in one tile holds some amount, and not zones.
constexpr std::size_t max_zones_in_tile = 500;

std::vector<ZonePart> parts_in(const IgnitionGround& ground, Cell tile) {
  std::vector<ZonePart> parts;
  ZonePart* last = nullptr;
  ground.for_each_cell_in(tile, [&](Cell cell, int zone, double density, bool is_burnable) {
    if (last == nullptr || last->zone != zone) {
      const auto known = std::ranges::find(parts, zone, &ZonePart::zone);
      last = known != parts.end() ? &*known : &parts.emplace_back(ZonePart{zone, tile});
      if (parts.size() > max_zones_in_tile)
        throw InputError(concat("weather.zones has more than the limit of ", max_zones_in_tile,
                                " zones within 256 x 256 cells; name a raster of zones"));
    }
    ++last->cells;
    last->density += density;
    last->burnable_density += is_burnable ? density : 0;
    last->digest += Digest().add(cell).add(zone).add(density).value();
  });
  return parts;
}

}  // namespace

void IgnitionGround::for_each_cell_in(Cell tile,
                                      const std::function<void(Cell, int, double, bool)>& visit) const {
  const Box box = intersection(storage_tiling.cells_of(tile), landscape->grid().box());
  if (landscape->is_void(box)) return;
  const Raster<LandCell> land = landscape->read(box);
  const Raster<double> densities = density ? density(box) : Raster<double>(box, 1);
  const Raster<int> codes = zones ? zones(box) : Raster<int>(box, other_zones);
  for_each_cell(box, [&](Cell cell) {
    const LandCell& here = land[cell];
    if (here.ground != Ground::no_data && codes[cell] != no_zone)
      visit(cell, codes[cell], densities[cell], !is_non_burnable(here.fuel));
  });
}

std::vector<ZonePart> survey_zones(Communicator& comm, const IgnitionGround& ground, int threads,
                                   const StopCondition& stop) {
  const Box tiles = storage_tiling.tiles_over(ground.landscape->grid().box());
  // Each rank takes a stretch of the curve, so that the parts are gathered in its order.
  const Range own = share_of(tiles.area(), comm.rank(), comm.size());
  std::vector<std::vector<ZonePart>> by_tile(own.size());
  agree_on_errors(comm, [&] {
    parallel_for(threads, own.size(), [&](std::int64_t index) {
      stop.throw_if_met();
      by_tile[index] = parts_in(ground, cell_along_curve(tiles, own.begin + index));
    });
  });
  std::vector<ZonePart> parts;
  for (const std::vector<ZonePart>& some : by_tile) parts.insert(parts.end(), some.begin(), some.end());
  return all_gather(comm, parts);
}

}  // namespace burnscape
