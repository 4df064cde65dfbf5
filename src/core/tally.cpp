#include "core/tally.hpp"

#include <algorithm>
#include <iterator>

namespace burnscape {

void CountTiles::add(View<const std::uint32_t> counts) {
  Tile& tile = around({counts.box.west, counts.box.north});
  for_each_cell(counts.box, [&](Cell cell) { tile[cell] += counts[cell]; });
}

void CountTiles::add(const CountTiles& other) {
  other.for_each_tile([&](const Tile& tile) { add(tile.view()); });
}

CountTiles::Tile CountTiles::read(Box box) const {
  Tile result(box);
  for_each_cell(storage_tiling.tiles_over(box), [&](Cell place) {
    const auto found = tiles_.find({place.row, place.column});
    if (found != tiles_.end()) result.paste(found->second);
  });
  return result;
}

std::size_t Tally::bytes() const {
  // The list of fires is copied when it grows, and again when it is sorted for storage.
  std::size_t total = counts.bytes() + 3 * fires.size() * sizeof(FireRecord);
  for (const ArrivalTimes& fire : arrivals) total += fire.minutes.values().size_bytes();
  return total;
}

void Tally::add(Tally&& other) {
  Tally taken = std::move(other);
  counts.add(taken.counts);
  clusters_left_to_cpu += taken.clusters_left_to_cpu;
  fires.insert(fires.end(), taken.fires.begin(), taken.fires.end());
  std::ranges::move(taken.arrivals, std::back_inserter(arrivals));
}

void Tally::sort_by_ignition() {
  std::ranges::sort(fires, {}, &FireRecord::ignition);
  std::ranges::sort(arrivals, {}, &ArrivalTimes::ignition);
}

}  // namespace burnscape
