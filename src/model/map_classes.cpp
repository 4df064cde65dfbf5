#include "model/map_classes.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace burnscape {
namespace {

/// Lightness falls steadily along both ramps, for greyscale and colour-blind readers.
using Ramp = std::array<Colour, 6>;
constexpr Ramp fire_ramp{
    {{255, 244, 170}, {253, 196, 78}, {244, 125, 40}, {208, 52, 48}, {134, 22, 84}, {52, 12, 74}}};
constexpr Ramp relief_ramp{
    {{208, 238, 232}, {148, 214, 204}, {84, 178, 196}, {43, 130, 186}, {27, 82, 156}, {14, 40, 100}}};
constexpr int most_classes = 7;

Colour colour_on(const Ramp& ramp, std::size_t index, std::size_t count) {
  const double position =
      count > 1 ? static_cast<double>(index * (ramp.size() - 1)) / static_cast<double>(count - 1) : 3;
  const auto stop = std::min(static_cast<std::size_t>(position), ramp.size() - 2);
  return mix(ramp[stop], ramp[stop + 1], position - static_cast<double>(stop));
}

/// Returns the least of 1, 2 and 5 times a power of ten that is not below a value. Values that were stored as
/// floats may lie a little above the round number that they mean.
double round_up(double value) {
  const double below = round_step(value);
  return below >= value * (1 - 1e-6) ? below : round_step(2.6 * below);
}

/// Returns the rising limits, from 0, of classes of size.
std::vector<double> limits_up_to(double largest, bool is_skewed, int count) {
  std::vector<double> limits{0};
  if (is_skewed) {
    for (limits.push_back(round_up(largest)); std::ssize(limits) <= count;)
      limits.insert(limits.begin() + 1, round_step(0.9 * limits[1]));
    return limits;
  }
  const double step = round_up(largest / (count + 1));
  while (limits.back() < largest * (1 - 1e-6)) limits.push_back(step * static_cast<double>(limits.size()));
  return limits;
}

}  // namespace

Colour mix(Colour from, Colour to, double share) {
  const auto part = static_cast<float>(share);
  return {from.red + part * (to.red - from.red), from.green + part * (to.green - from.green),
          from.blue + part * (to.blue - from.blue)};
}

double round_step(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value) + 1e-12));
  if (value >= 5 * decade) return 5 * decade;
  return value >= 2 * decade ? 2 * decade : decade;
}

void ValueRange::add(const ValueRange& more) {
  *this = {std::min(lowest, more.lowest), std::max(highest, more.highest), sizes + more.sizes,
           nonzero + more.nonzero, gain_is_good};
}

// The mean is rounded, so that the order in which tiles were summed leaves no trace.
std::string ValueRange::text() const {
  const double mean = nonzero > 0 ? sizes / nonzero : 0;
  const double step = mean > 0 ? round_step(mean) / 100 : 1;
  return concat(lowest, " ", highest, " ", step * std::round(mean / step), " ", gain_is_good ? 1 : 0);
}

ValueRange ValueRange::from_text(const std::string& text) {
  ValueRange range{.nonzero = 1};
  std::istringstream(text) >> range.lowest >> range.highest >> range.sizes >> range.gain_is_good;
  return range;
}

std::vector<ValueClass> even_classes(double step, int count) {
  std::vector<ValueClass> classes;
  classes.reserve(count);
  for (int index = 0; index < count; ++index)
    classes.push_back({step * index, step * (index + 1), colour_on(fire_ramp, index, count)});
  return classes;
}

std::vector<ValueClass> classes_of(const ValueRange& range) {
  const double largest = std::max(range.highest, -range.lowest);
  if (largest <= 0 || std::isinf(largest)) return even_classes(1, 1);
  const bool has_both_signs = range.highest > 0 && range.lowest < 0;
  const std::vector<double> limits = limits_up_to(largest, range.sizes < 0.2 * largest * range.nonzero,
                                                  has_both_signs ? most_classes - 1 : most_classes);
  std::vector<ValueClass> classes;
  for (std::size_t index = 0; index + 1 < limits.size(); ++index) {
    const auto colour = [&](bool is_harm) {
      return colour_on(is_harm ? fire_ramp : relief_ramp, index, limits.size() - 1);
    };
    if (-range.lowest > limits[index])
      classes.insert(classes.begin(), {-limits[index + 1], 0 - limits[index], colour(range.gain_is_good)});
    if (range.highest > limits[index])
      classes.push_back({limits[index], limits[index + 1], colour(!range.gain_is_good)});
  }
  return classes;
}

const ValueClass* class_of(std::span<const ValueClass> classes, double value) {
  if (value == 0) return nullptr;
  const auto found = std::ranges::lower_bound(classes, value - 1e-6 * std::fabs(value), {}, &ValueClass::to);
  return found != classes.end() ? &*found : &classes.back();
}

}  // namespace burnscape
