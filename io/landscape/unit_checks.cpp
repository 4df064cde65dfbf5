#include "io/landscape/unit_checks.hpp"

#include <cmath>

#include "base/math.hpp"
#include "io/landscape/band_names.hpp"
#include "io/landscape/layer_units.hpp"

namespace burnscape {
namespace {

constexpr LayerUnit degrees{};
constexpr LayerUnit percent{1, Encoding::slope_percent};

/// Visits small windows that are spread over a grid, the middle one first, until `visit` returns false. The
/// blocks that they decode stay in GDAL's cache for the pass over the whole landscape.
void sample_windows(Box grid, const std::function<bool(Box)>& visit) {
  constexpr int window_side = 24;
  constexpr std::array places{0.5, 0.2, 0.8, 0.35, 0.65, 0.05, 0.95};
  for (const double down : places) {
    for (const double across : places) {
      const Cell middle{static_cast<int>(across * grid.width()), static_cast<int>(down * grid.height())};
      if (!visit(intersection(Box::of(middle).grown(window_side / 2), grid))) return;
    }
  }
}

/// A SlopeSample pairs a slope layer's number at a cell with the elevation's rise over run there.
struct SlopeSample {
  double number;
  double rise;
};

std::vector<SlopeSample> sample_slopes(const LayerReader& slope, const LayerReader& elevation,
                                       const Grid& grid) {
  // On gentler ground, rounding to whole metres and whole degrees hides the unit.
  constexpr double min_rise = 0.08;
  constexpr std::size_t enough = 3000;
  std::vector<SlopeSample> samples;
  sample_windows(grid.box(), [&](Box window) {
    Raster<double> heights_m = elevation.read_stored(window);
    elevation.decode(heights_m);
    const Raster<double> stored = slope.read_stored(window);
    for_each_cell(window.grown(-1), [&](Cell cell) {
      // These are Horn's weights (1981), which LANDFIRE and gdaldem use too.
      Vec2 sum;
      for_each_cell({-1, -1, 2, 2}, [&](Cell step) {
        const double weight = step.column * step.row == 0 ? 2 : 1;
        sum = sum + weight * heights_m[{cell.column + step.column, cell.row + step.row}] *
                        Vec2{1.0 * step.column, 1.0 * step.row};
      });
      const SlopeSample sample{stored[cell] * slope.unit().scale + slope.unit().offset,
                               length(sum) / (8 * grid.cell_m)};
      if (sample.number >= 0 && sample.rise >= min_rise) samples.push_back(sample);
    });
    return samples.size() < enough;
  });
  return samples;
}

double slope_in(LayerUnit unit, double rise) {
  return unit == percent ? 100 * rise : std::atan(rise) / math::degree / unit.scale;
}

/// Returns the share of the samples that agree closely, if the slope is in `unit` and the elevation is
/// multiplied by `stretch`.
double share_agreeing(std::span<const SlopeSample> samples, LayerUnit unit, double stretch = 1) {
  const auto agrees = [&](SlopeSample sample) {
    const double expected = slope_in(unit, stretch * sample.rise);
    return std::fabs(sample.number - expected) <= 0.5 / unit.scale + 0.12 * expected;
  };
  return static_cast<double>(std::ranges::count_if(samples, agrees)) / static_cast<double>(samples.size());
}

/// Returns the sum of the slope layer's samples, divided by the sum of the elevation's slopes in `unit`.
double ratio_to_elevation(std::span<const SlopeSample> samples, LayerUnit unit) {
  Vec2 sums;
  for (const SlopeSample sample : samples) sums = sums + Vec2{sample.number, slope_in(unit, sample.rise)};
  return sums.x / sums.y;
}

/// Returns the end of a message that shows how a case states a layer's unit.
std::string remedy(Layer layer, const LayerReader& reader, const char* unit) {
  const InputBand& band = *reader.band();
  const std::string which = band.name().empty() ? std::to_string(band.gdal().GetBand()) : band.name();
  return fmt::format("as in `{}: {{file: FILE{}, unit: {}}}`", name_of(layer),
                     band.dataset().GetRasterCount() > 1 ? ", layer: " + which : "", unit);
}

}  // namespace

LayerUnit check_slope_unit(const LayerReader& slope, const LayerReader& elevation, const Grid& grid,
                           Observer& observer) {
  constexpr std::size_t min_samples = 50;
  const LayerUnit stated = slope.unit().unit;
  const std::vector<SlopeSample> samples = sample_slopes(slope, elevation, grid);
  if (samples.size() < min_samples) return stated;
  const auto fits = [&](LayerUnit unit, double stretch) {
    return share_agreeing(samples, unit, stretch) >= 0.6;
  };
  if (fits(stated, 1)) return stated;
  const std::string slope_name = slope.band()->label();
  if (fits(stated, units::foot)) {
    observer.warn(fmt::format("{} is 3.3 times as steep as {} says; if it is in feet, say so, {}",
                              elevation.band()->label(), slope_name,
                              remedy(Layer::elevation, elevation, "ft")));
    return stated;
  }
  // A slope sampled from a finer DEM is up to 1.5 times as steep as the elevation, and never agrees closely.
  // Percent is at least 1.75 times degrees, so a ratio below 1.5 still shows degrees labelled as percent.
  const LayerUnit other = stated == percent ? degrees : percent;
  const bool is_false_label = stated == percent && slope.unit().source == UnitSource::label &&
                              ratio_to_elevation(samples, degrees) < 1.5;
  const bool fits_only_other = fits(other, 1) && share_agreeing(samples, stated) < 0.15;
  if (!is_false_label && !fits_only_other) {
    if (const double ratio = ratio_to_elevation(samples, stated); ratio > 1.6 || ratio < 0.6) {
      observer.warn(fmt::format("{}, read in {}, is {:.10g}% of the slope of {}; check the units of both",
                                slope_name, describe_unit(Layer::slope, stated), std::round(100 * ratio),
                                elevation.band()->label()));
    }
    return stated;
  }
  const std::string other_name = describe_unit(Layer::slope, other);
  if (slope.unit().source == UnitSource::case_file)
    throw FileError(slope.file(), " is in {}, as the elevation shows, and the case says {}; write `unit: {}`",
                    other_name, describe_unit(Layer::slope, stated), other_name);
  observer.warn(fmt::format("{} is read in {} and not in {}, as only that agrees with the elevation",
                            slope_name, other_name, describe_unit(Layer::slope, stated)));
  return other;
}

bool is_packed_despite_label(Layer layer, const LayerReader& reader, const Grid& grid) {
  const BandUnit& unit = reader.unit();
  if (unit.source != UnitSource::label || unit.unit.scale != 1 || unit.scale != 1) return false;
  // Few stands are over 75 m tall, and none has 1 kg/m3 of needles.
  const double too_large = layer == Layer::bulk_density ? 1 : 75;
  bool is_packed = false;
  sample_windows(grid.box(), [&](Box window) {
    is_packed = std::ranges::any_of(reader.read_stored(window).values(),
                                    [&](double stored) { return stored >= too_large; });
    return !is_packed;
  });
  return is_packed;
}

void check_canopy_ranges(const LandscapeLayers& layers, const CanopyRanges& ranges, bool has_crown_fire,
                         Observer& observer) {
  // Returns a layer's reader if it is a raster and its largest value lies in a range.
  const auto peaking_in = [&](Layer layer, float largest, float above, float up_to) {
    const LayerReader* reader = layers(layer);
    return reader != nullptr && reader->band() != nullptr && largest > above && largest <= up_to ? reader
                                                                                                 : nullptr;
  };
  const auto is_assumed = [](const LayerReader& reader) {
    return reader.unit().source < UnitSource::lcp_code;
  };
  const Canopy& largest = ranges.largest;
  if (const LayerReader* cover = peaking_in(Layer::cover, largest.cover, 0, 0.0101F);
      cover != nullptr && is_assumed(*cover)) {
    throw FileError(
        cover->file(),
        " has no canopy cover above 1%, so it looks like a fraction; state its unit, {}, or percent",
        remedy(Layer::cover, *cover, "fraction"));
  }
  if (const LayerReader* density = peaking_in(Layer::bulk_density, largest.bulk_density_kg_m3, 0, 0.0099F);
      density != nullptr && (has_crown_fire || is_assumed(*density))) {
    throw FileError(density->file(),
                    " has no canopy bulk density above 0.01 kg/m3 when read in {}; state its unit, {}, and "
                    "those of the canopy's heights",
                    describe_unit(Layer::bulk_density, density->unit().unit),
                    remedy(Layer::bulk_density, *density, "kg/m3"));
  }
  const auto warn_of = [&](Layer layer, const LayerReader* reader, const std::string& finding,
                           const char* unit) {
    if (reader == nullptr) return;
    observer.warn(fmt::format("{}, read in {}, {}; if its unit is another, state it, {}",
                              reader->band()->label(), describe_unit(layer, reader->unit().unit), finding,
                              remedy(layer, *reader, unit)));
  };
  warn_of(Layer::cover, peaking_in(Layer::cover, largest.cover, 0.0101F, 0.0401F),
          "has no canopy cover above 4%, as if it held classes", "percent");
  warn_of(Layer::height, peaking_in(Layer::height, largest.height_m, 0, 5), "has no tree above 5 m", "m");
  warn_of(Layer::height, peaking_in(Layer::height, largest.height_m, 80, INFINITY), "has trees above 80 m",
          "0.1 m");
  const LayerReader* base = peaking_in(Layer::base_height, largest.base_height_m, 0, INFINITY);
  if (base == nullptr || 10 * ranges.inverted_cells <= 9 * ranges.cells_with_base) return;
  const char* fault =
      " has the canopy's base above its top in nearly every stand; check the order and the units of "
      "canopy_height and canopy_base_height";
  if (base->unit().source == UnitSource::convention) throw FileError(base->file(), "{}", fault);
  observer.warn(base->band()->label() + fault);
}

}  // namespace burnscape
