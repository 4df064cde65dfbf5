#include "io/results/shared_geotiffs.hpp"

#include "base/hash.hpp"
#include "io/results/overviews.hpp"
#include "tests/support/files.hpp"
#include "tests/support/thread_ranks.hpp"

namespace burnscape::test {
namespace {

TEST(SharedGeoTiffs, HoldWhatGdalsOwnWriterGivesOnEveryLevel) {
  const Scratch scratch;
  const Grid grid = utm_grid(4200, 1100);
  const auto tile_at = [](Box box, std::int64_t band) {
    return tabulate(box, [&](Cell cell) {
      if (cell.row < 300) return static_cast<std::uint32_t>(band);
      return cell.column % 97 == 0 ? no_data<std::uint32_t>
                                   : static_cast<std::uint32_t>(Digest().add(cell).add(band).value() % 5000);
    });
  };
  const auto has_data = [](Box box) { return box.west < 1024 || box.west >= 2304; };
  GeoTiff<std::uint32_t> plain(scratch / "plain.tif", grid, {.bands = 2});
  for_each_cell(storage_tiling.tiles_over(grid.box()), [&](Cell tile) {
    const Box box = intersection(storage_tiling.cells_of(tile), grid.box());
    for (int band = 0; band < 2 && has_data(box); ++band) plain.write(tile_at(box, band), band + 1);
  });
  plain.close();
  const auto tiles_at = [&](Box box, Range bands) {
    std::vector<Raster<std::uint32_t>> tiles;
    for (std::int64_t band = bands.begin; band < bands.end && has_data(box); ++band)
      tiles.push_back(tile_at(box, band));
    return tiles;
  };
  for (const int ranks : {1, 3}) {
    run_as_thread_ranks(ranks, [&](Communicator& comm) {
      SharedGeoTiffs<std::uint32_t>{
          grid, {{scratch / "shared.tif", {{"a", ""}, {"b", "m"}}}}, tiles_at, ranks == 1, 2}
          .write(comm);
    });
    for (int level = 0; level <= overview_count(grid.box()); ++level) {
      for (const int band : {1, 2})
        EXPECT_TRUE(read_overview(scratch / "shared.tif", 1 << level, band).values ==
                    read_overview(scratch / "plain.tif", 1 << level, band).values)
            << level;
    }
    EXPECT_EQ(read_file(scratch / "shared.qml"), read_file(scratch / "plain.qml"));
  }
}

}  // namespace
}  // namespace burnscape::test
