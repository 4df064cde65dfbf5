#include "model/hillshade.hpp"

#include <bit>

namespace burnscape {
namespace {

constexpr unsigned longest_side_px = 1280;
constexpr int water_model = 98;

float hillshade(Vec2f gradient) {
  return std::max(0.0F,
                  (0.5F * gradient.x - 0.5F * gradient.y + 0.7071F) / std::sqrt(1 + dot(gradient, gradient)));
}

}  // namespace

Hillshade::Hillshade(Box grid)
    : sampling_{static_cast<int>(
          std::bit_ceil((std::max(grid.width(), grid.height()) + longest_side_px - 1) / longest_side_px))},
      shades_(sampling_.tiles_over(grid)) {}

std::vector<Hillshade::Pixel> Hillshade::pixels_of(const Raster<LandCell>& tile) const {
  std::vector<Pixel> pixels;
  for_each_cell(sampling_.tiles_over(tile.box()), [&](Cell place) {
    float cells = 0;
    float light = 0;
    float water = 0;
    for_each_cell(intersection(sampling_.cells_of(place), tile.box()), [&](Cell cell) {
      if (tile[cell].ground == Ground::no_data) return;
      cells += 1;
      light += hillshade(tile[cell].gradient);
      water += tile[cell].fuel == water_model ? 1 : 0;
    });
    const auto mean = [&](float sum) { return static_cast<std::uint8_t>(255 * sum / cells); };
    if (cells > 0) pixels.push_back({place, {true, mean(light), mean(water)}});
  });
  return pixels;
}

std::vector<Hillshade::Pixel> Hillshade::mapped_pixels() const {
  std::vector<Pixel> pixels;
  for_each_cell(shades_.box(), [&](Cell place) {
    if (shades_[place].mapped) pixels.push_back({place, shades_[place]});
  });
  return pixels;
}

void Hillshade::add(std::span<const Pixel> pixels) {
  // A pixel wider than a tile takes the brightest of its tiles.
  for (const Pixel& pixel : pixels) shades_[pixel.place] = std::max(shades_[pixel.place], pixel.shade);
}

Hillshade Hillshade::reduced_toward(int side_px) const {
  const Box fine = shades_.box();
  const Tiling groups{static_cast<int>(
      std::bit_floor<unsigned>(std::max(1, std::max(fine.width(), fine.height()) / side_px)))};
  Hillshade reduced;
  reduced.sampling_ = {sampling_.side * groups.side};
  reduced.shades_ = tabulate(groups.tiles_over(fine), [&](Cell group) {
    int pixels = 0;
    int light = 0;
    int water = 0;
    for_each_cell(intersection(groups.cells_of(group), fine), [&](Cell place) {
      pixels += shades_[place].mapped ? 1 : 0;
      light += shades_[place].light;
      water += shades_[place].water;
    });
    return pixels == 0 ? Shade{}
                       : Shade{true, static_cast<std::uint8_t>(light / pixels),
                               static_cast<std::uint8_t>(water / pixels)};
  });
  return reduced;
}

}  // namespace burnscape
