#include "io/landscape/layer_units.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include "base/math.hpp"
#include "io/tables/text_file.hpp"

namespace burnscape {
namespace {

constexpr double us_survey_foot = 1200.0 / 3937;

std::optional<Dimension> dimension_of(Layer layer) {
  if (layer == Layer::bulk_density) return Dimension::density;
  if (layer == Layer::elevation || layer == Layer::height || layer == Layer::base_height)
    return Dimension::length;
  return std::nullopt;
}

std::optional<double> parse_size(const std::string& word, Dimension dimension) {
  // "Meters * 10" means that the stored number is ten times the metres.
  static const std::regex multiplied(R"((.+?) ?(?:\*|x|×) ?(10+))");
  static const std::regex above_datum(R"((.+?) ?(?:a\.?s\.?l\.?|amsl|above .*))");
  if (std::smatch parts; std::regex_match(word, parts, multiplied)) {
    const std::optional<double> size = parse_size(parts[1], dimension);
    return size ? std::optional(*size * (1 / parse_number(parts[2].str()).value_or(1))) : std::nullopt;
  }
  if (dimension != Dimension::length) return parse_scaled_unit(word, dimension);
  if (std::smatch parts; std::regex_match(word, parts, above_datum))
    return parse_unit(parts[1].str(), dimension);
  if (is_among(word, {"us survey foot", "us survey feet", "us_survey_foot", "ftus", "us-ft", "foot_us"}))
    return us_survey_foot;
  if (is_among(word, {"dm", "decimeter", "decimeters", "decimetre", "decimetres"})) return 0.1;
  return parse_scaled_unit(word, dimension);
}

}  // namespace

std::optional<LayerUnit> parse_layer_unit(Layer layer, std::string_view text) {
  const std::string word = lower_case(trimmed(text.substr(0, 80)));
  if (const std::optional<Dimension> dimension = dimension_of(layer)) {
    const std::optional<double> scale = parse_size(word, *dimension);
    return scale ? std::optional(LayerUnit{*scale}) : std::nullopt;
  }
  const bool percent = is_among(word, {"percent", "%", "pct", "percentage", "percent rise"});
  if (layer == Layer::cover) {
    if (is_among(word, {"fraction", "proportion", "1", "0-1"})) return LayerUnit{100};
    return percent ? std::optional(LayerUnit{}) : std::nullopt;
  }
  if (layer == Layer::fuel) return std::nullopt;
  if (layer == Layer::slope && percent) return LayerUnit{1, Encoding::slope_percent};
  if (is_among(word, {"radian", "radians", "rad"})) return LayerUnit{1 / math::degree};
  return is_among(word, {"degree", "degrees", "deg", "°"}) ? std::optional(LayerUnit{}) : std::nullopt;
}

std::string unit_text(Layer layer, LayerUnit unit) {
  if (const std::optional<Dimension> dimension = dimension_of(layer)) {
    return fmt::format("{}{}", unit.scale == 1 ? "" : fmt::format("{:.10g} ", unit.scale),
                       dimension == Dimension::length ? "m" : "kg/m3");
  }
  if (unit.scale != 1) return layer == Layer::cover ? "fraction" : "radian";
  if (layer != Layer::slope) return "";
  return unit.encoding == Encoding::slope_percent ? "percent" : "degree";
}

std::string describe_unit(Layer layer, LayerUnit unit) {
  if (unit.encoding == Encoding::aspect_grass_classes) return "GRASS's classes";
  if (unit.encoding == Encoding::aspect_grass_degrees) return "degrees from east";
  if (unit.encoding == Encoding::cover_classes) return "classes";
  if (unit.scale == units::foot) return "ft";
  std::string text = unit_text(layer, unit);
  if (!text.empty() || layer == Layer::fuel) return text;
  return layer == Layer::cover ? "percent" : "degree";
}

std::string units_of(Layer layer) {
  if (const std::optional<Dimension> dimension = dimension_of(layer))
    return fmt::format("one of {}, with a factor before it if the values are scaled",
                       usual_units(*dimension));
  if (layer == Layer::slope) return "degree or percent";
  return layer == Layer::cover ? "percent or fraction" : "degree";
}

const char* example_unit(Layer layer) {
  if (layer == Layer::height || layer == Layer::base_height) return "0.1 m";
  if (layer == Layer::bulk_density) return "0.01 kg/m3";
  return layer == Layer::slope ? "degree" : nullptr;
}

double packing_factor(LayerUnit unit) {
  for (const double base : {1.0, units::foot, units::pound_per_cubic_foot}) {
    const double power = std::log10(unit.scale / base);
    if (power < 0 && std::fabs(power - std::round(power)) < 1e-5) return std::pow(10, std::round(power));
  }
  return 1;
}

}  // namespace burnscape
