#include "io/report/map_picture.hpp"

#include <fmt/format.h>

#include "io/report/chart.hpp"

namespace burnscape {
namespace {

constexpr int margin_px = 20;
constexpr int heading_px = 72;
constexpr int legend_px = 130;
constexpr int ramp_height_px = 300;
constexpr double title_px = 23;
constexpr double caption_px = 15;

constexpr Colour pale_ground{238, 236, 230};

Colour mix(Colour from, Colour to, double share) {
  const auto part = static_cast<float>(share);
  return {from.red + part * (to.red - from.red), from.green + part * (to.green - from.green),
          from.blue + part * (to.blue - from.blue)};
}

Colour lit_like(Colour ground, Colour hue) {
  const float light = 0.45F + 0.55F * ground.green / pale_ground.green;
  return {hue.red * light, hue.green * light, hue.blue * light};
}

/// Returns the ramp's colour at `share`, from 0 to 1, shaded by the ground. The lowest tenth is translucent.
Colour over_ground(Colour ground, double share) {
  if (share <= 0) return ground;
  const double position = std::min(share, 1.0) * (ramp_colours.size() - 1);
  const auto stop = std::min(static_cast<std::size_t>(position), ramp_colours.size() - 2);
  const Colour hue = mix(ramp_colours[stop], ramp_colours[stop + 1], position - static_cast<double>(stop));
  return mix(ground, lit_like(ground, hue), std::min(0.5 + 5 * share, 1.0));
}

Colour colour_of(Shade shade) {
  return mix(mix({70, 72, 80}, pale_ground, std::min(1.0, 1.15 * shade.light / 255)), {170, 200, 222},
             shade.water / 255.0);
}

void draw_ramp(Canvas& canvas, Cell corner, const Legend& legend, double step, int steps) {
  constexpr int width_px = 22;
  for (int line = 0; line < ramp_height_px; ++line) {
    canvas.fill({corner.column, corner.row + line, corner.column + width_px, corner.row + line + 1},
                over_ground(pale_ground, 1 - static_cast<double>(line) / ramp_height_px));
  }
  for (int tick = 0; tick <= steps; ++tick) {
    const Vec2 at{static_cast<double>(corner.column + width_px),
                  corner.row + ramp_height_px * (1 - static_cast<double>(tick) / steps)};
    canvas.line({at, at + Vec2{5, 0}}, 1, ink);
    canvas.text(at + Vec2{10, 5}, fmt::format("{:.10g}{}", tick * step, legend.unit), caption_px);
  }
}

}  // namespace

MapPicture::MapPicture(const Grid& grid, const Hillshade& hillshade, int longest_side_px)
    : cell_m_(grid.cell_m),
      sampling_(hillshade.sampling()),
      shades_(hillshade.shades()),
      zoom_(std::max(1, longest_side_px / std::max(grid.columns, grid.rows))),
      frame_{margin_px, heading_px, margin_px + zoom_ * shades_.box().width(),
             heading_px + zoom_ * shades_.box().height()} {}

Vec2 MapPicture::place_of(Vec2 cells) const {
  return Vec2{margin_px, heading_px} + static_cast<double>(zoom_) / sampling_.side * cells;
}

template <class Paint>
Canvas MapPicture::draw_map(const Legend& legend, int legend_width_px, Paint paint) const {
  const double words_px =
      std::max(text_width(legend.title, title_px), text_width(legend.caption, caption_px));
  Canvas canvas(std::max(frame_.east + legend_width_px, 2 * margin_px + static_cast<int>(words_px)),
                std::max(frame_.south, heading_px + ramp_height_px) + 46);
  canvas.text({margin_px, 34}, legend.title, title_px);
  canvas.text({margin_px, 58}, legend.caption, caption_px);
  for_each_cell(shades_.box(), [&](Cell place) {
    if (!shades_[place].mapped) return;
    const Cell corner{frame_.west + zoom_ * place.column, frame_.north + zoom_ * place.row};
    canvas.fill({corner.column, corner.row, corner.column + zoom_, corner.row + zoom_},
                paint(place, colour_of(shades_[place])));
  });
  draw_scale_bar(canvas);
  return canvas;
}

Canvas MapPicture::draw(const Raster<float>& values, const Legend& legend) const {
  double highest = legend.factor * std::ranges::max(values.values());
  if (highest <= 0) highest = 1;
  const double step = round_step(highest / 3);
  const int steps = static_cast<int>(std::ceil(highest / step - 1e-6));
  const double top_value = step * steps / legend.factor;
  Canvas canvas = draw_map(legend, legend_px, [&](Cell place, Colour ground) {
    return over_ground(ground, values[place] / top_value);
  });
  draw_ramp(canvas, {frame_.east + margin_px, heading_px + 8}, legend, step, steps);
  return canvas;
}

Canvas MapPicture::draw(const Raster<std::uint8_t>& numbers, const Legend& legend,
                        const std::vector<MapClass>& classes) const {
  constexpr int swatch_px = 20;
  double label_px = 0;
  for (const MapClass& one : classes) label_px = std::max(label_px, text_width(one.label, caption_px));
  Canvas canvas = draw_map(
      legend, 3 * margin_px + swatch_px + static_cast<int>(label_px), [&](Cell place, Colour ground) {
        return numbers[place] == 0 ? ground : lit_like(ground, classes[numbers[place] - 1].colour);
      });
  for (Cell corner{frame_.east + margin_px, heading_px}; const MapClass& one : classes) {
    canvas.fill({corner.column, corner.row, corner.column + swatch_px, corner.row + swatch_px}, one.colour);
    canvas.text({corner.column + swatch_px + 8.0, corner.row + caption_px}, one.label, caption_px);
    corner.row += swatch_px + 10;
  }
  return canvas;
}

void MapPicture::draw_scale_bar(Canvas& canvas) const {
  const double metres_per_px = cell_m_ * sampling_.side / zoom_;
  const double metres = round_step(metres_per_px * std::max(frame_.width(), 200) / 4);
  const Vec2 start{static_cast<double>(frame_.west), frame_.south + 22.0};
  const Vec2 end = start + Vec2{metres / metres_per_px, 0};
  canvas.line({start, end}, 3, ink);
  canvas.text(end + Vec2{10, 5},
              metres >= 1000 ? fmt::format("{:.10g} km", metres / 1000) : fmt::format("{:.10g} m", metres),
              caption_px);
}

Canvas draw_ground(const Hillshade& hillshade) {
  const Raster<Shade>& shades = hillshade.shades();
  Canvas canvas(shades.box().width(), shades.box().height());
  for_each_cell(shades.box(), [&](Cell pixel) {
    if (shades[pixel].mapped) canvas.fill(Box::of(pixel), colour_of(shades[pixel]));
  });
  return canvas;
}

}  // namespace burnscape
