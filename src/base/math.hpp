#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/geometry.hpp"

/// Elementary functions made of IEEE 754's basic operations alone. Library versions differ in their last
/// bit between processors, and one bit can move a link's time by a tick. Relative error is below 1e-12.
namespace burnscape::math {

inline constexpr double pi = 3.141592653589793;
inline constexpr double ln2 = 0.6931471805599453;
inline constexpr double degree = pi / 180;

/// `bits_as`, `min`, `max` and `clamp` replace the standard versions, which device code cannot call.
template <class To, class From>
BURNSCAPE_HD To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class Value>
BURNSCAPE_HD Value min(Value a, Value b) {
  return b < a ? b : a;
}
template <class Value>
BURNSCAPE_HD Value max(Value a, Value b) {
  return a < b ? b : a;
}
template <class Value>
BURNSCAPE_HD Value clamp(Value value, Value low, Value high) {
  return min(max(value, low), high);
}

/// Returns the index of the lowest bit that is set. `bits` must not be 0.
BURNSCAPE_HD int lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// Evaluates c0 + c1 x + c2 x^2 + ... by Horner's rule.
template <class... Higher>
BURNSCAPE_HD double polynomial([[maybe_unused]] double x, double constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return constant;
  } else {
    return constant + x * polynomial(x, higher...);
  }
}

BURNSCAPE_HD std::int64_t nearest_integer(double x) {
  return static_cast<std::int64_t>(x < 0 ? x - 0.5 : x + 0.5);
}

/// Returns e^x as 2^k e^r, where x = k ln 2 + r and |r| <= ln 2 / 2. A Taylor series gives e^r, and 2^k is
/// made by writing k into a double's exponent field. It saturates beyond |x| = 700.
BURNSCAPE_HD double exp(double x) {
  const double bounded = clamp(x, -700.0, 700.0);
  const std::int64_t doublings = nearest_integer(bounded * (1 / ln2));
  const double r = bounded - static_cast<double>(doublings) * ln2;
  const double even = polynomial(r * r, 1, 1. / 2, 1. / 24, 1. / 720, 1. / 40320, 1. / 3628800);
  const double odd = polynomial(r * r, 1, 1. / 6, 1. / 120, 1. / 5040, 1. / 362880, 1. / 39916800);
  return (even + r * odd) * bits_as<double>((doublings + 1023) << 52);
}

/// Returns ln x for x > 0, as k ln 2 + 2 atanh((m - 1) / (m + 1)), where x = 2^k m. Subtracting the bits of
/// sqrt(1/2) before taking the exponent field k puts m in [0.707, 1.414), where the series converges fast.
BURNSCAPE_HD double log(double x) {
  constexpr std::int64_t root_half = 0x3FE6A09E667F3BCD;
  const auto bits = bits_as<std::int64_t>(x);
  const std::int64_t exponent = (bits - root_half) >> 52;
  const auto mantissa = bits_as<double>(bits - exponent * (std::int64_t{1} << 52));
  const double s = (mantissa - 1) / (mantissa + 1);
  return static_cast<double>(exponent) * ln2 +
         2 * s * polynomial(s * s, 1, 1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13, 1. / 15);
}

/// Returns base^exponent, or 0 for a base that is not positive.
BURNSCAPE_HD double pow(double base, double exponent) { return base > 0 ? exp(exponent * log(base)) : 0; }

/// Returns the unit vector (sin, cos) of a bearing, by Taylor series about the nearest cardinal point, where
/// it is exact. The two low bits of `quarters` then turn the result by 90 and by 180 degrees.
BURNSCAPE_HD Vec2 toward(double bearing_deg) {
  const std::int64_t quarters = nearest_integer(bearing_deg * (1.0 / 90));
  const double x = (bearing_deg - 90 * static_cast<double>(quarters)) * degree;
  const double sine =
      x * polynomial(x * x, 1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800, 1. / 6227020800);
  const double cosine =
      polynomial(x * x, 1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320, -1. / 3628800, 1. / 479001600);
  const Vec2 turned = (quarters & 1) != 0 ? Vec2{cosine, -sine} : Vec2{sine, cosine};
  return (quarters & 2) != 0 ? -1.0 * turned : turned;
}

BURNSCAPE_HD double tan_deg(double angle_deg) {
  const Vec2 direction = toward(angle_deg);
  return direction.x / direction.y;
}

/// Returns degrees clockwise from north, in [0, 360). It calls std::atan2, so use it only for outputs.
inline float bearing_deg(Vec2 direction) {
  const double signed_deg = std::atan2(direction.x + 0.0, direction.y + 0.0) / degree;
  return std::fmod(static_cast<float>(signed_deg < 0 ? signed_deg + 360 : signed_deg), 360.0F);
}

}  // namespace burnscape::math
