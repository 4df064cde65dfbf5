#include "io/report/close_up.hpp"

namespace burnscape {

CloseUp::CloseUp(const LandscapeSource& landscape, const Hillshade& whole, Box burned)
    : frame_(intersection(burned.grown(10 + std::max(burned.width(), burned.height()) / 8),
                          landscape.grid().box())) {
  constexpr std::int64_t max_cells_read = 16'000'000;
  // A close-up reads its ground again, which is not worth while for most of a map that is already shaded.
  const bool is_close_up =
      !burned.empty() && frame_.area() <= std::min(max_cells_read, landscape.grid().box().area() * 3 / 4);
  if (!is_close_up) frame_ = landscape.grid().box();
  grid_ = landscape.grid().part(frame_);
  hillshade_ = is_close_up ? Hillshade(grid_.box()) : whole;
  for_each_cell(is_close_up ? storage_tiling.tiles_over(grid_.box()) : Box{}, [&](Cell tile) {
    const Box part = intersection(storage_tiling.cells_of(tile), grid_.box());
    const Raster<LandCell> land = landscape.read({part.west + frame_.west, part.north + frame_.north,
                                                  part.east + frame_.west, part.south + frame_.north});
    const auto land_at = [&](Cell cell) { return land.values()[part.index_of(cell)]; };
    hillshade_.add(hillshade_.pixels_of(tabulate(part, land_at)));
  });
}

MapPicture CloseUp::picture(const MapFurniture& furniture) const {
  constexpr int picture_px = 900;
  return {grid_, hillshade_, furniture, picture_px};
}

}  // namespace burnscape
