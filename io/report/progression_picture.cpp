#include "io/report/progression_picture.hpp"

#include "base/units.hpp"
#include "model/fires.hpp"

namespace burnscape {

ProgressionPicture::ProgressionPicture(const LandscapeSource& landscape, const Hillshade& whole, Box burned,
                                       double interval_s)
    : ground_(landscape, whole, burned),
      interval_s_(interval_s),
      hours_(ground_.hillshade().shades().box()) {}

void ProgressionPicture::add(const Raster<float>& minutes) {
  for_each_cell(intersection(minutes.box(), ground_.cells()), [&](Cell cell) {
    if (minutes[cell] == no_data_value) return;
    const auto hours = static_cast<float>(
        std::max(1.0, std::ceil(minutes[cell] * units::minute / interval_s_)) * interval_s_ / units::hour);
    float& known = hours_[ground_.pixel_of(cell)];
    if (known == 0 || hours < known) known = hours;
  });
}

Canvas ProgressionPicture::draw(const MapFurniture& furniture, const std::string& caption) const {
  constexpr int most_classes = 12;
  const MapPicture picture = ground_.picture(furniture);
  const double interval_h = interval_s_ / units::hour;
  const double bands = std::max(1.0, std::round(std::ranges::max(hours_.values()) / interval_h));
  const double in_class = std::ceil(bands / most_classes);
  const DisplayUnit unit =
      std::fmod(4 * in_class * interval_h, 1) == 0 ? DisplayUnit{" h"} : DisplayUnit{" min", 60};
  Canvas canvas = picture.draw(
      hours_, {"Progression", caption, unit},
      even_classes(unit.factor * in_class * interval_h, static_cast<int>(std::ceil(bands / in_class))));
  const double side = ground_.hillshade().sampling().side;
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
