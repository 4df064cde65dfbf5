#include "tally/tally.hpp"

#include <algorithm>
#include <iterator>

namespace burnscape {

template <class Value>
void SumTiles<Value>::add(View<const Value> values) {
  Tile& tile = around({values.box.west, values.box.north});
  for (Cell first{values.box.west, values.box.north}; first.row < values.box.south; ++first.row)
    std::transform(&values[first], &values[first] + values.box.width(), &tile[first], &tile[first],
                   std::plus<>());
}

template <class Value>
void SumTiles<Value>::add(SumTiles other) {
  tiles_.merge(other.tiles_);
  other.for_each_tile([&](const Tile& tile) { add(tile.view()); });
}

template <class Value>
Raster<Value> SumTiles<Value>::read(Box box) const {
  Tile result(box);
  for_each_cell(storage_tiling.tiles_over(box), [&](Cell place) {
    const auto found = tiles_.find({place.row, place.column});
    if (found != tiles_.end()) result.paste(found->second);
  });
  return result;
}

template class SumTiles<std::uint32_t>;
template class SumTiles<std::uint64_t>;

void Records::sort() {
  std::ranges::sort(fires, {}, &FireRecord::ignition);
  std::ranges::sort(courses, {}, &CourseRecord::ignition);
  std::ranges::sort(hits, {}, [](const AssetHit& hit) { return std::pair(hit.ignition, hit.asset); });
  std::ranges::sort(embers, {}, [](const EmberRecord& ember) {
    return std::tuple(ember.ignition, ember.launch_min, ember.from.row, ember.from.column);
  });
  std::ranges::sort(areas, {}, [](const AreaRecord& area) { return std::pair(area.ignition, area.step); });
  std::ranges::sort(changes, {}, &ValueRecord::ignition);
  std::ranges::sort(districts, {},
                    [](const DistrictRecord& one) { return std::pair(one.ignition, one.district); });
  std::ranges::sort(footprints, {}, [](const FootprintRecord& one) {
    return std::tuple(one.ignition, one.tile.row, one.tile.column);
  });
  std::ranges::sort(pairs, {},
                    [](const PairRecord& one) { return std::pair(one.ignition, one.alternative); });
}

std::size_t Tally::bytes() const {
  std::size_t total = counts.bytes() + 3 * std::span(scars).size_bytes();
  // A list is copied when it grows, and again when it is sorted for storage.
  for_each_list([&](int /*kind*/, auto list) { total += 3 * std::span(this->*list).size_bytes(); });
  for (const auto& [number, layer] : layers) total += layer.bytes();
  for (const ArrivalTimes& fire : arrivals) total += fire.minutes.values().size_bytes();
  return total;
}

void Tally::add(Tally&& other) {
  Tally taken = std::move(other);
  counts.add(std::move(taken.counts));
  for (auto& [number, layer] : taken.layers) layers[number].add(std::move(layer));
  batches_left_to_cpu += taken.batches_left_to_cpu;
  for_each_list(
      [&](int /*kind*/, auto list) { std::ranges::copy(taken.*list, std::back_inserter(this->*list)); });
  scars.insert(scars.end(), taken.scars.begin(), taken.scars.end());
  std::ranges::move(taken.arrivals, std::back_inserter(arrivals));
}

void Tally::sort_by_ignition() {
  sort();
  std::ranges::sort(arrivals, {}, &ArrivalTimes::ignition);
}

}  // namespace burnscape
