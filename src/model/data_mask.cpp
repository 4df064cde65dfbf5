#include "model/data_mask.hpp"

namespace burnscape {
namespace {

template <class Test>
bool any_tile(const Raster<TileFacts>& tiles, Box cells, Test test) {
  bool found = false;
  for_each_cell(storage_tiling.tiles_over(cells), [&](Cell tile) { found = found || test(tiles[tile]); });
  return found;
}

Cell place_of(Box tile) { return storage_tiling.tile_of({tile.west, tile.north}); }

}  // namespace

bool DataMask::any_mapped(Box cells) const {
  return any_tile(tiles_, intersection(cells, grid_), [](TileFacts tile) { return tile.any_mapped; });
}

bool DataMask::any_ignited(Box cells) const {
  return any_tile(tiles_, intersection(cells, grid_), [](TileFacts tile) { return tile.ignited; });
}

void DataMask::keep_outline(const Raster<LandCell>& tile) {
  constexpr std::size_t map_entry_bytes = 96;
  std::vector<std::uint16_t> changes;
  for (std::size_t index = 0; index < tile.values().size(); ++index) {
    const bool inside = changes.size() % 2 == 1;
    if (inside == (tile.values()[index].ground == Ground::no_data))
      changes.push_back(static_cast<std::uint16_t>(index));
  }
  const std::size_t bytes = map_entry_bytes + std::span(changes).size_bytes();
  if (outline_bytes_ + bytes > max_outline_bytes) return;
  outline_bytes_ += bytes;
  outlines_[tiles_.box().index_of(place_of(tile.box()))].assign(changes.begin(), changes.end());
}

Raster<std::uint8_t> DataMask::mapped(Box tile, const LandscapeSource& landscape) const {
  const TileFacts facts = tiles_[place_of(tile)];
  Raster<std::uint8_t> result(tile, facts.all_mapped ? 1 : 0);
  if (facts.all_mapped || !facts.any_mapped) return result;
  const std::span<std::uint8_t> cells = result.values();
  const auto outline = outlines_.find(tiles_.box().index_of(place_of(tile)));
  if (outline == outlines_.end()) {
    const Raster<LandCell> land = landscape.read(tile);
    std::ranges::transform(land.values(), cells.begin(),
                           [](const LandCell& cell) { return cell.ground == Ground::no_data ? 0 : 1; });
    return result;
  }
  const std::vector<std::uint16_t>& changes = outline->second;
  for (std::size_t start = 0; start < changes.size(); start += 2) {
    std::fill(cells.begin() + changes[start],
              start + 1 < changes.size() ? cells.begin() + changes[start + 1] : cells.end(), 1);
  }
  return result;
}

}  // namespace burnscape
