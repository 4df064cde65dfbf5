#include "io/report/map_picture.hpp"

#include "model/fires.hpp"

namespace burnscape {
namespace {

constexpr int margin_px = 20;
constexpr int heading_px = 72;
constexpr int swatch_px = 20;
constexpr int entry_px = 25;
constexpr int arrow_px = 70;
constexpr double title_px = 23;
constexpr double caption_px = 15;

constexpr Colour pale_ground{238, 236, 230};

Colour lit_like(Colour ground, Colour hue) {
  const float light = 0.55F + 0.45F * ground.green / pale_ground.green;
  return {hue.red * light, hue.green * light, hue.blue * light};
}

Colour colour_of(Shade shade) {
  return mix(mix({70, 72, 80}, pale_ground, std::min(1.0, 1.15 * shade.light / 255)), {170, 200, 222},
             shade.water / 255.0);
}

/// A white edge keeps a feature legible on any colour.
void draw_features(Canvas& canvas, const std::vector<std::vector<Vec2>>& lines, Colour colour, Box within) {
  const double thickness = lines.front().size() > 1 ? 1.6 : lines.size() > 300 ? 2.5 : 5;
  canvas.lines(lines, thickness + 1.8, Colour{}, within);
  canvas.lines(lines, thickness, colour, within);
}

}  // namespace

MapPicture::MapPicture(Grid grid, const Hillshade& hillshade, const MapFurniture& furniture,
                       int longest_side_px)
    : grid_(std::move(grid)),
      sampling_(hillshade.sampling()),
      shades_(hillshade.shades()),
      furniture_(furniture),
      zoom_(std::max(1, longest_side_px / std::max(grid_.columns, grid_.rows))),
      frame_{margin_px, heading_px, margin_px + zoom_ * shades_.box().width(),
             heading_px + zoom_ * shades_.box().height()} {}

Vec2 MapPicture::place_of(Vec2 cells) const {
  return Vec2{margin_px, heading_px} + static_cast<double>(zoom_) / sampling_.side * cells;
}

Canvas MapPicture::draw(const Raster<float>& values, const Legend& legend,
                        std::vector<ValueClass> classes) const {
  const DisplayUnit& unit = legend.unit;
  if (classes.empty()) {
    ValueRange range;
    range.add(values.values(), no_data_value);
    classes = classes_of(range.times(unit.factor));
  }
  // The legend runs from the highest class down.
  std::vector<MapClass> entries;
  entries.reserve(classes.size());
  for (const ValueClass& one : classes)
    entries.insert(entries.begin(),
                   {in_digits(one.from, 6) + " to " + in_digits(one.to, 6) + unit.suffix, one.colour});
  const auto number_of = [&](Cell pixel) {
    const ValueClass* found =
        values[pixel] == no_data_value ? nullptr : class_of(classes, unit.factor * values[pixel]);
    return static_cast<std::uint8_t>(found != nullptr ? std::ssize(classes) - (found - classes.data()) : 0);
  };
  return draw(tabulate(shades_.box(), number_of), legend, entries);
}

Canvas MapPicture::draw(const Raster<std::uint8_t>& numbers, const Legend& legend,
                        const std::vector<MapClass>& classes) const {
  double widest_px = 0;
  for (const MapClass& one : classes) widest_px = std::max(widest_px, text_width(one.label, caption_px));
  for (const Overlay& one : furniture_.overlays)
    widest_px = std::max(widest_px, text_width(one.label, caption_px));
  const double words_px =
      std::max(text_width(legend.title, title_px), text_width(legend.caption, caption_px));
  const int legend_end =
      heading_px + entry_px * static_cast<int>(classes.size() + furniture_.overlays.size()) + 10;
  Canvas canvas(std::max(frame_.east + 3 * margin_px + swatch_px + static_cast<int>(widest_px),
                         2 * margin_px + static_cast<int>(words_px)),
                std::max(frame_.south + 46, legend_end + arrow_px + margin_px));
  canvas.text({margin_px, 34}, legend.title, title_px);
  canvas.text({margin_px, 58}, legend.caption, caption_px);
  for_each_cell(shades_.box(), [&](Cell place) {
    if (!shades_[place].mapped) return;
    const Cell corner{frame_.west + zoom_ * place.column, frame_.north + zoom_ * place.row};
    const Colour ground = colour_of(shades_[place]);
    canvas.fill({corner.column, corner.row, corner.column + zoom_, corner.row + zoom_},
                numbers[place] == 0 ? ground : lit_like(ground, classes[numbers[place] - 1].colour));
  });
  draw_overlays(canvas);
  draw_legend(canvas, classes);
  draw_scale_bar(canvas);
  draw_north_arrow(canvas, {frame_.east + margin_px + swatch_px / 2.0, legend_end + 0.65 * arrow_px});
  return canvas;
}

void MapPicture::draw_overlays(Canvas& canvas) const {
  for (const Overlay& overlay : furniture_.overlays) {
    std::vector<std::vector<Vec2>> lines = overlay.lines;
    for (std::vector<Vec2>& line : lines) {
      for (Vec2& point : line) point = place_of(grid_.place_of(point));
    }
    draw_features(canvas, lines, overlay.colour, frame_);
  }
}

void MapPicture::draw_legend(Canvas& canvas, const std::vector<MapClass>& classes) const {
  Cell corner{frame_.east + margin_px, heading_px};
  const auto swatch = [&] {
    return Box{corner.column, corner.row, corner.column + swatch_px, corner.row + swatch_px};
  };
  const auto label = [&](const std::string& words) {
    canvas.text({corner.column + swatch_px + 8.0, corner.row + caption_px}, words, caption_px);
    corner.row += entry_px;
  };
  for (const MapClass& one : classes) {
    canvas.fill(swatch(), one.colour);
    label(one.label);
  }
  corner.row += 10;
  for (const Overlay& overlay : furniture_.overlays) {
    const Vec2 middle{corner.column + swatch_px / 2.0, corner.row + swatch_px / 2.0};
    draw_features(canvas,
                  {overlay.lines.front().size() == 1 ? std::vector{middle}
                                                     : std::vector{middle - Vec2{9, 0}, middle + Vec2{9, 0}}},
                  overlay.colour, swatch());
    label(overlay.label);
  }
}

void MapPicture::draw_scale_bar(Canvas& canvas) const {
  const double metres_per_px = grid_.cell_m * sampling_.side / zoom_;
  const double longest_m = metres_per_px * std::max(frame_.width(), 200) / 4;
  const DisplayUnits& shown = furniture_.units;
  const DisplayUnit unit = shown.distance().factor * longest_m >= 1 ? shown.distance() : shown.length();
  const double metres = round_step(unit.factor * longest_m) / unit.factor;
  const Vec2 start{static_cast<double>(frame_.west), frame_.south + 24.0};
  const Vec2 end = start + Vec2{metres / metres_per_px, 0};
  canvas.line({start - Vec2{0, 6}, start, end, end - Vec2{0, 6}}, 2, ink);
  canvas.text(end + Vec2{10, 2}, unit(metres), caption_px);
}

void MapPicture::draw_north_arrow(Canvas& canvas, Vec2 middle) const {
  const Vec2 up{furniture_.north.x, -furniture_.north.y};
  const Vec2 side{-up.y, up.x};
  const Vec2 tip = middle + 18.0 * up;
  canvas.line({middle - 18.0 * up, tip, tip - 12.0 * up + 6.0 * side, tip, tip - 12.0 * up - 6.0 * side}, 2,
              ink);
  canvas.text(tip + 12.0 * up + Vec2{-text_width("N", caption_px) / 2, 5}, "N", caption_px);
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
