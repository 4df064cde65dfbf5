#include "io/report/progression_picture.hpp"

#include "base/units.hpp"
#include "model/fires.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t max_cells_read = 16'000'000;
constexpr int picture_px = 900;

}  // namespace

ProgressionPicture::ProgressionPicture(const LandscapeSource& landscape, const Hillshade& whole, Box burned,
                                       double interval_s)
    : frame_(intersection(burned.grown(10 + std::max(burned.width(), burned.height()) / 8),
                          landscape.grid().box())),
      interval_s_(interval_s) {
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
  hours_ = Raster<float>(hillshade_.shades().box());
}

void ProgressionPicture::add(const Raster<float>& minutes) {
  for_each_cell(intersection(minutes.box(), frame_), [&](Cell cell) {
    if (minutes[cell] == no_data_value) return;
    const auto hours = static_cast<float>(
        std::max(1.0, std::ceil(minutes[cell] * units::minute / interval_s_)) * interval_s_ / units::hour);
    float& known =
        hours_[hillshade_.sampling().tile_of({cell.column - frame_.west, cell.row - frame_.north})];
    if (known == 0 || hours < known) known = hours;
  });
}

Canvas ProgressionPicture::draw(const std::string& caption) const {
  const MapPicture picture(grid_, hillshade_, picture_px);
  Canvas canvas = picture.draw(hours_, {"Progression", caption, " h"});
  const double side = hillshade_.sampling().side;
  const auto corner = [&](int column, int row) {
    const Vec2 place = picture.place_of({side * column, side * row});
    return Cell{static_cast<int>(place.x), static_cast<int>(place.y)};
  };
  // Outline the bands: darken a pixel's east or south edge where the neighbour there is in another band.
  for_each_cell(hours_.box(), [&](Cell pixel) {
    for (const Cell step : {Cell{1, 0}, {0, 1}}) {
      const Cell next{pixel.column + step.column, pixel.row + step.row};
      if (!hours_.box().contains(next) || hours_[next] == hours_[pixel]) continue;
      const Cell from = corner(next.column, next.row);
      const Cell to = corner(pixel.column + 1, pixel.row + 1);
      canvas.darken({from.column - step.column, from.row - step.row, to.column, to.row});
    }
  });
  return canvas;
}

}  // namespace burnscape
