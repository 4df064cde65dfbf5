#pragma once

#include <bit>
#include <type_traits>

#include "base/math.hpp"

/// Fire behaviour is written once, for a type `Real` that is either `float`, for one cell, or `Floats`, for a
/// run of cells along a row. Both give the same bits. Such code chooses with `?:` in place of `if`, as each
/// cell of a run may go its own way.
namespace burnscape {

/// The number of cells in a run. Runs begin at the multiples of this.
inline constexpr int run_cells = 8;

/// MaskOf is the result of a comparison: a `bool`, or -1 or 0 for each cell. IntsOf has an integer for each.
template <class Real>
using MaskOf = decltype(Real{} < Real{});
template <class Real>
using IntsOf = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, MaskOf<Real>>;

/// Returns a value for every cell.
template <class Real>
BURNSCAPE_HD Real each(float value) {
  return value - Real{};
}

BURNSCAPE_HD bool any(bool mask) { return mask; }
BURNSCAPE_HD std::int32_t truncated(float x) { return static_cast<std::int32_t>(x); }
BURNSCAPE_HD float to_real(std::int32_t x) { return static_cast<float>(x); }
BURNSCAPE_HD float root(float x) { return std::sqrt(x); }
BURNSCAPE_HD double root(double x) { return std::sqrt(x); }

#ifndef __CUDACC__
/// These vector types use the registers of whichever SIMD target `run_vectorised` compiles them for. A struct
/// that keeps them on the heap must say `alignas(sizeof(Floats))`.
using Floats = float __attribute__((vector_size(run_cells * sizeof(float))));
using Ints = MaskOf<Floats>;
using Unsigneds = std::uint32_t __attribute__((vector_size(sizeof(Floats))));

/// Returns a bit for each cell of a mask, with the westmost lowest.
inline unsigned bits_of(Ints mask) {
#ifdef __x86_64__
  const auto signs = math::bits_as<Floats>(mask);
  return __builtin_ia32_movmskps(__builtin_shufflevector(signs, signs, 0, 1, 2, 3)) |
         __builtin_ia32_movmskps(__builtin_shufflevector(signs, signs, 4, 5, 6, 7)) << 4;
#else
  unsigned bits = 0;
  for (int cell = 0; cell < run_cells; ++cell) bits |= mask[cell] & (1U << cell);
  return bits;
#endif
}
inline bool any(Ints mask) { return bits_of(mask) != 0; }
inline Ints truncated(Floats x) { return __builtin_convertvector(x, Ints); }
inline Floats to_real(Ints x) { return __builtin_convertvector(x, Floats); }
inline Floats root(Floats x) {
  Floats roots;
#pragma omp simd
  for (int cell = 0; cell < run_cells; ++cell) roots[cell] = std::sqrt(x[cell]);
  return roots;
}

/// Calls `visit` with the index of each bit that is set, from the lowest.
template <class Bits, class Visit>
void for_each_bit(Bits bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Reads a vector from memory of any alignment.
template <class Vector, class Value>
Vector load(const Value* first) {
  Vector values;
  std::memcpy(&values, first, sizeof values);
  return values;
}

/// Returns the vector of `value_at(cell)`.
template <class ValueAt>
Ints each_cell(ValueAt value_at) {
  return Ints{value_at(0), value_at(1), value_at(2), value_at(3),
              value_at(4), value_at(5), value_at(6), value_at(7)};
}

/// Swaps the rows and columns of a square of values.
inline void transpose(Floats (&rows)[run_cells]) {
  Floats pairs[run_cells];
  Floats fours[run_cells];
  for (int row = 0; row < run_cells; row += 2) {
    pairs[row] = __builtin_shufflevector(rows[row], rows[row + 1], 0, 8, 1, 9, 4, 12, 5, 13);
    pairs[row + 1] = __builtin_shufflevector(rows[row], rows[row + 1], 2, 10, 3, 11, 6, 14, 7, 15);
  }
  for (int row = 0; row < run_cells; row += 2) {
    const int from = row / 4 * 4 + row % 4 / 2;
    fours[row] = __builtin_shufflevector(pairs[from], pairs[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
    fours[row + 1] = __builtin_shufflevector(pairs[from], pairs[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
  }
  for (int row = 0; row < run_cells / 2; ++row) {
    rows[row] = __builtin_shufflevector(fours[row], fours[row + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    rows[row + 4] = __builtin_shufflevector(fours[row], fours[row + 4], 4, 5, 6, 7, 12, 13, 14, 15);
  }
}
#endif

template <class Real>
BURNSCAPE_HD Real at_least(Real x, float low) {
  return x < low ? each<Real>(low) : x;
}
template <class Real>
BURNSCAPE_HD Real at_most(Real x, float high) {
  return high < x ? each<Real>(high) : x;
}
template <class Real>
BURNSCAPE_HD Real magnitude(Real x) {
  return math::bits_as<Real>(math::bits_as<IntsOf<Real>>(x) & INT32_MAX);
}
template <class Real>
BURNSCAPE_HD Real magnitude(Vector2<Real> a) {
  return root(dot(a, a));
}
template <class Real>
BURNSCAPE_HD Vector2<Real> either(MaskOf<Real> mask, Vector2<Real> chosen, Vector2<Real> otherwise) {
  return {mask ? chosen.x : otherwise.x, mask ? chosen.y : otherwise.y};
}

namespace math {

/// `expf`, `logf` and `powf` are `exp`, `log` and `pow` in single precision, with a relative error of a few
/// parts in 1e7. Each series is summed in pairs of terms, which shortens the chain of dependent operations.
///
/// Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits. ln 2 is split in two, so that its
/// larger part multiplies exactly. It saturates beyond |x| = 80.
template <class Real>
BURNSCAPE_HD Real expf(Real x) {
  constexpr float rounder = 12582912;
  const Real bounded = at_most(at_least(x, -80), 80);
  const Real rounded = bounded * 1.44269504F + rounder;
  const Real doublings = rounded - rounder;
  const Real r = (bounded - doublings * 0.693359375F) + doublings * 2.12194440e-4F;
  const Real square = r * r;
  const Real tail = (1.0F / 24 + r * (1.0F / 120)) + square * (1.0F / 720 + r * (1.0F / 5040));
  const Real series = (1 + r) + square * ((0.5F + r * (1.0F / 6)) + square * tail);
  return series * bits_as<Real>(((bits_as<IntsOf<Real>>(rounded) + 127) & 255) << 23);
}

/// Returns ln x as `exponent` ln 2 + 2 atanh(s), in the way of `log`.
template <class Real>
struct LogParts {
  Real exponent;
  Real s;

  BURNSCAPE_HD static LogParts of(Real x) {
    const auto bits = bits_as<IntsOf<Real>>(x) & INT32_MAX;
    const auto doublings = (bits - 0x3F3504F3) >> 23;
    const auto mantissa = bits_as<Real>(bits - doublings * (1 << 23));
    return {to_real(doublings), (mantissa - 1) / (mantissa + 1)};
  }
};

template <class Real>
BURNSCAPE_HD Real logf(Real x) {
  const auto [exponent, s] = LogParts<Real>::of(x);
  const Real square = s * s;
  return exponent * 0.69314718F +
         s * ((2 + square * (2.0F / 3)) + square * square * (0.4F + square * 0.2915F));
}

template <class Real>
BURNSCAPE_HD Real powf(Real base, Real exponent) {
  return base > 0 ? expf(exponent * logf(base)) : Real{};
}

/// `burnscape behavior --table` runs the same equations in double precision, for all the digits that it
/// prints.
BURNSCAPE_HD double expf(double x) { return exp(x); }
BURNSCAPE_HD double logf(double x) { return log(x); }
BURNSCAPE_HD double powf(double base, double exponent) { return pow(base, exponent); }

/// `rough_log` and `rough_exp` have still shorter series. They give four digits, for hot loops.
template <class Real>
BURNSCAPE_HD Real rough_log(Real x) {
  const auto [exponent, s] = LogParts<Real>::of(x);
  return exponent * 0.69314718F + s * (2 + s * s * 0.6786F);
}

/// Requires x from -20 to 20. The 127.5 adds a float's exponent bias, and makes the cast round to nearest.
template <class Real>
BURNSCAPE_HD Real rough_exp(Real x) {
  const auto biased = truncated(x * 1.44269504F + 127.5F);
  const Real r = x - to_real(biased - 127) * 0.69314718F;
  return (1 + r * (1 + r * (0.5F + r * (0.16766F + r * 0.04183F)))) * bits_as<Real>(biased << 23);
}

}  // namespace math
}  // namespace burnscape
