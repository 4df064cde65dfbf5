#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace burnscape {

/// Returns the lowest byte of every value, then the next byte of every value, and so on for so many `planes`.
/// This is HDF5's shuffle filter. Neighbouring values differ mostly in their low bytes, so it helps
/// compression.
template <class Value>
std::vector<std::uint8_t> split_into_planes(std::span<const Value> values, int planes = sizeof(Value)) {
  using Word = std::conditional_t<sizeof(Value) == 4, std::uint32_t, std::uint64_t>;
  std::vector<std::uint8_t> bytes(planes * values.size());
  for (int plane = 0; plane < planes; ++plane) {
    std::uint8_t* next = bytes.data() + plane * values.size();
    for (const Value value : values)
      *next++ = static_cast<std::uint8_t>(std::bit_cast<Word>(value) >> (8 * plane));
  }
  return bytes;
}

/// Adds to each sum the whole number whose lower planes are in `bytes`.
template <class Value>
void add_planes(std::span<const std::uint8_t> bytes, std::span<Value> sums) {
  for (int shift = 0; bytes.size() >= sums.size(); shift += 8, bytes = bytes.subspan(sums.size())) {
    for (std::size_t index = 0; index < sums.size(); ++index) sums[index] += Value{bytes[index]} << shift;
  }
}

}  // namespace burnscape
