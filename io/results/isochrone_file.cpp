#include "io/results/isochrone_file.hpp"

#include <utility>

#include "base/calendar.hpp"
#include "base/units.hpp"
#include "io/results/outline.hpp"
#include "model/fires.hpp"

namespace burnscape {

IsochroneFile::IsochroneFile(std::filesystem::path path, Grid grid)
    : grid_(std::move(grid)),
      file_(std::move(path), grid_,
            {{"fire", OFTInteger}, {"minutes", OFTReal}, {"time", OFTString}, {"area_ha", OFTReal}}) {}

void IsochroneFile::add(int fire, const Raster<float>& minutes, std::span<const double> times_s,
                        std::optional<double> start_s) {
  // Times go from last to first, so each search is confined to the extent that the one before it found.
  Box extent = minutes.box();
  for (std::size_t left = times_s.size(); left > 0 && !extent.empty(); --left) {
    const double time_s = times_s[left - 1];
    const auto limit = static_cast<float>(time_s / units::minute);
    Raster<std::uint8_t> burned(extent.grown(1));
    std::int64_t cells = 0;
    const Box searched = std::exchange(extent, {});
    for (Cell first{searched.west, searched.north}; first.row < searched.south; ++first.row) {
      const std::span row(&burned[first], searched.width());
      std::transform(&minutes[first], &minutes[first] + row.size(), row.begin(),
                     [&](float one) { return one >= 0 && one <= limit ? 1 : 0; });
      const auto count = std::ranges::count(row, 1);
      if (count == 0) continue;
      cells += count;
      extent = hull(extent,
                    {searched.west + static_cast<int>(std::ranges::find(row, 1) - row.begin()), first.row,
                     searched.east - static_cast<int>(std::find(row.rbegin(), row.rend(), 1) - row.rbegin()),
                     first.row + 1});
    }
    if (cells == 0) return;
    file_.add(outline_of(std::move(burned), grid_), [&](OGRFeature& feature) {
      feature.SetField("fire", fire);
      feature.SetField("minutes", time_s / units::minute);
      if (start_s) feature.SetField("time", format_timestamp(*start_s + time_s).c_str());
      feature.SetField("area_ha", static_cast<double>(cells) * grid_.cell_area_ha());
    });
  }
}

}  // namespace burnscape
