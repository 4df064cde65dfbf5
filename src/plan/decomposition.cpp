#include "plan/decomposition.hpp"

namespace burnscape {

Range share_of(std::int64_t count, int part, int parts) {
  const auto start = [&](std::int64_t at) { return count / parts * at + std::min(at, count % parts); };
  return {start(part), start(part + 1)};
}

Box TileOwners::tile(int rank, std::int64_t round) const {
  const std::int64_t index = round * ranks_ + rank;
  if (index >= tiles_.area()) return {};
  return intersection(storage_tiling.cells_of(tiles_.cell_at(index)), grid_);
}

std::vector<int> split_rows(int rows, int ranks) {
  std::vector<int> starts{0};
  for (int rank = 0; rank < ranks; ++rank)
    starts.push_back(static_cast<int>(share_of(rows, rank, ranks).end));
  return starts;
}

}  // namespace burnscape
