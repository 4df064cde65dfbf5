#include "io/report/fuel_picture.hpp"

#include <map>

#include <fmt/format.h>

#include "model/fbp_fuels.hpp"

namespace burnscape {
namespace {

/// A FuelFamily is a range of fuel models whose names are a prefix and their place in it.
struct FuelFamily {
  int first;
  int last;
  const char* prefix;
  Colour colour;
};

constexpr Colour grass{235, 205, 70};
constexpr Colour shrub{190, 95, 45};
constexpr Colour timber{35, 125, 60};
constexpr Colour litter{110, 175, 165};
constexpr Colour slash{140, 85, 170};
constexpr Colour water{90, 150, 220};
constexpr Colour barren{170, 170, 170};
constexpr std::array<FuelFamily, 6> families{{{101, 109, "GR", grass},
                                              {121, 124, "GS", {215, 160, 80}},
                                              {141, 149, "SH", shrub},
                                              {161, 165, "TU", timber},
                                              {181, 189, "TL", litter},
                                              {201, 204, "SB", slash}}};

MapClass class_of_fuel(const LandCell& land, bool is_fbp) {
  const int fuel = land.fuel;
  if (land.ground == Ground::unknown_fuel) return {fmt::format("Unknown code {}", fuel), {255, 0, 200}};
  if (is_non_burnable(fuel)) return fuel == 98 ? MapClass{"Water", water} : MapClass{"Does not burn", barren};
  const auto darker = [](Colour colour, int place) { return mix(mix(colour, {}, 0.3), ink, 0.065 * place); };
  if (is_fbp) {
    const std::string name = name_of_fbp_fuel(fuel);
    const std::map<char, Colour> by_letter{
        {'C', timber}, {'D', litter}, {'M', shrub}, {'O', grass}, {'S', slash}};
    return {name,
            darker(by_letter.contains(name[0]) ? by_letter.at(name[0]) : barren, fbp_type_of(fuel) % 8)};
  }
  for (const auto& [first, last, prefix, colour] : families) {
    if (fuel >= first && fuel <= last)
      return {fmt::format("{}{} ({})", prefix, fuel - first + 1, fuel), darker(colour, fuel - first)};
  }
  constexpr std::array anderson{grass, grass, grass, shrub, shrub, shrub, shrub, litter, litter, timber};
  return {fmt::format("Model {}", fuel),
          darker(fuel >= 1 && fuel <= 10 ? anderson.at(fuel - 1) : slash, 2 * (fuel % 4))};
}

}  // namespace

FuelPicture draw_fuels(const LandscapeSource& landscape, bool is_fbp, bool has_fuel) {
  constexpr std::size_t most_classes = 200;
  const Box grid = landscape.grid().box();
  Hillshade hillshade(grid);
  const Box pixels = hillshade.shades().box();
  const Tiling sampling = hillshade.sampling();
  Raster<const MapClass*> fuels(pixels);
  std::map<std::pair<Ground, int>, MapClass> known;
  const MapClass others{"Other codes", {255, 0, 200}};
  for_each_cell(storage_tiling.tiles_over(grid), [&](Cell place) {
    const Box tile = intersection(storage_tiling.cells_of(place), grid);
    if (landscape.is_void(tile)) return;
    const Raster<LandCell> land = landscape.read(tile);
    hillshade.add(hillshade.pixels_of(land));
    for_each_cell(has_fuel ? sampling.tiles_over(tile) : Box{}, [&](Cell pixel) {
      const Box cells = intersection(sampling.cells_of(pixel), tile);
      const LandCell& here = land[{cells.west, cells.north}];
      const std::pair key(here.ground, here.fuel);
      if (here.ground == Ground::no_data) return;
      if (!known.contains(key) && known.size() < most_classes) known[key] = class_of_fuel(here, is_fbp);
      fuels[pixel] = known.contains(key) ? &known[key] : &others;
    });
  });
  FuelPicture picture{draw_ground(hillshade), sampling.side};
  std::map<std::string, std::pair<MapClass, double>> by_name;
  const auto coloured = static_cast<double>(pixels.area() - std::ranges::count(fuels.values(), nullptr));
  for_each_cell(pixels, [&](Cell pixel) {
    if (fuels[pixel] == nullptr) return;
    by_name.try_emplace(fuels[pixel]->label, *fuels[pixel], 0).first->second.second += 1 / coloured;
    picture.canvas.fill(Box::of(pixel), mix(ink, fuels[pixel]->colour,
                                            std::min(1.0, 0.45 + hillshade.shades()[pixel].light / 370.0)));
  });
  for (const auto& [name, entry] : by_name) picture.legend.push_back(entry);
  return picture;
}

}  // namespace burnscape
