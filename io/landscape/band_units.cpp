#include "io/landscape/band_units.hpp"

#include <map>

#include "io/landscape/band_names.hpp"
#include "io/landscape/layer_units.hpp"

namespace burnscape {
namespace {

/// Returns the unit that an LCP's header gives a band, or nothing for any other file.
std::optional<LayerUnit> lcp_unit(Layer layer, const InputBand& band) {
  struct Codes {
    const char* item;
    std::map<int, LayerUnit> units;
  };
  const std::map<int, LayerUnit> heights{{1, {1}}, {2, {units::foot}}, {3, {0.1}}, {4, {0.1 * units::foot}}};
  const PerLayer<Codes> codes{{{
      {"ELEVATION_UNIT", {{0, {1}}, {1, {units::foot}}}},
      {"SLOPE_UNIT", {{0, {1}}, {1, {1, Encoding::slope_percent}}}},
      {"ASPECT_UNIT",
       {{0, {1, Encoding::aspect_grass_classes}}, {1, {1, Encoding::aspect_grass_degrees}}, {2, {1}}}},
      {"FUEL_UNIT", {{0, {1}}}},
      {"CANOPY_COV_UNIT", {{0, {1, Encoding::cover_classes}}, {1, {1}}}},
      {"CANOPY_HT_UNIT", heights},
      {"CBH_UNIT", heights},
      {"CBD_UNIT",
       {{1, {1}},
        {2, {units::pound_per_cubic_foot}},
        {3, {0.01}},
        {4, {0.001 * units::pound_per_cubic_foot}}}},
  }}};
  const Codes& known = codes(layer);
  const char* stated = band.gdal().GetMetadataItem(known.item);
  if (stated == nullptr) return std::nullopt;
  const auto unit =
      known.units.find(static_cast<int>(std::clamp(parse_number(stated).value_or(-1), -1.0, 99.0)));
  if (unit == known.units.end())
    throw FileError(band.file(),
                    " has the unknown unit code {}={}; export it again, or give that layer separately",
                    known.item, stated);
  return unit->second;
}

/// Returns the unit that the band's label or name gives, or for elevation the file's vertical CRS.
std::optional<LayerUnit> labelled_unit(Layer layer, const InputBand& band, std::span<const InputBand> stack,
                                       Observer& observer) {
  const std::string label = band.unit();
  // GDAL reports a GeoTIFF's vertical unit for every band, though it applies only to the elevation.
  const bool is_vertical_unit =
      layer != Layer::elevation && stack.size() > 3 &&
      std::ranges::all_of(stack, [&](const InputBand& other) { return other.unit() == label; });
  if (!label.empty() && !is_vertical_unit && layer != Layer::fuel) {
    if (const std::optional<LayerUnit> unit = parse_layer_unit(layer, label)) return unit;
    observer.warn(fmt::format("{} has the unit '{}', which {} cannot have, so that label is passed over",
                              band.label(), label.substr(0, 60), name_of(layer)));
  }
  if (layer == Layer::slope) return slope_unit_named(band.name());
  const OGRSpatialReference* crs = band.dataset().GetSpatialRef();
  if (layer != Layer::elevation || crs == nullptr || crs->IsVertical() == 0) return std::nullopt;
  return LayerUnit{crs->GetTargetLinearUnits("VERT_CS")};
}

/// Returns the default unit, for a band whose unit neither the case nor the file states.
LayerUnit conventional_unit(Layer layer, const InputBand& band, bool is_stacked, Observer& observer) {
  const bool is_scaled = band.gdal().GetScale() != 1;
  if (is_stacked && layer != Layer::elevation) return is_scaled ? LayerUnit{} : landfire_unit(layer);
  if (const char* example = example_unit(layer))
    throw FileError(band.file(),
                    " does not say what its numbers mean; state its unit, as in {{file: FILE, unit: {}}}",
                    example);
  const OGRSpatialReference* crs = band.dataset().GetSpatialRef();
  if (layer == Layer::elevation && crs != nullptr && crs->IsProjected() != 0 && crs->GetLinearUnits() != 1)
    observer.warn(
        band.label() +
        " is on a grid in feet and states no unit of height, so its elevations are taken for metres; "
        "state the unit, as in `elevation: {file: FILE, unit: ft}`");
  return {};
}

bool is_near(double a, double b) { return std::fabs(a / b - 1) < 1e-4; }

/// A unit such as "0.1 m" and a band's scale of 0.1 say the same thing, which must be applied only once.
void apply_band_scale(Layer layer, const InputBand& band, BandUnit& taken, Observer& observer) {
  const double scale = band.gdal().GetScale();
  const double factor = packing_factor(taken.unit);
  taken.offset = band.gdal().GetOffset() / factor;
  if (factor == 1) {
    taken.scale = scale;
  } else if (scale != 1 && !is_near(scale, factor)) {
    observer.warn(
        fmt::format("{} has a scale of {:.10g}, which is passed over for its unit of {}; to use the scale, "
                    "state a unit with no factor",
                    band.label(), scale, describe_unit(layer, taken.unit)));
  }
}

}  // namespace

LayerUnit landfire_unit(Layer layer) {
  if (layer == Layer::bulk_density) return {0.01};
  return {layer == Layer::height || layer == Layer::base_height ? 0.1 : 1};
}

BandUnit unit_of_band(Layer layer, const InputBand& band, std::optional<LayerUnit> from_case,
                      std::span<const InputBand> stack, Observer& observer) {
  std::optional<BandUnit> from_file;
  if (const std::optional<LayerUnit> coded = lcp_unit(layer, band)) {
    from_file = {*coded, UnitSource::lcp_code};
  } else if (const std::optional<LayerUnit> labelled = labelled_unit(layer, band, stack, observer)) {
    from_file = {*labelled, UnitSource::label};
  }
  BandUnit taken = from_case ? BandUnit{*from_case, UnitSource::case_file} : from_file.value_or(BandUnit{});
  if (!from_case && !from_file) taken.unit = conventional_unit(layer, band, !stack.empty(), observer);
  apply_band_scale(layer, band, taken, observer);
  if (!from_case || !from_file) return taken;
  const LayerUnit own = from_file->unit;
  const double own_size = own.scale * (packing_factor(own) == 1 ? band.gdal().GetScale() : 1);
  if (own.encoding != taken.unit.encoding || !is_near(own_size, taken.scale * taken.unit.scale))
    observer.warn(fmt::format("{} says that it is in {}, and is read in {}, as the case says", band.label(),
                              describe_unit(layer, own), describe_unit(layer, taken.unit)));
  return taken;
}

}  // namespace burnscape
