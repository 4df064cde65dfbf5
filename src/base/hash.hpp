#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "base/math.hpp"

namespace burnscape {

/// The SplitMix64 finaliser (Steele, Lea and Flood 2014): a bijection in which every bit affects every bit.
BURNSCAPE_HD std::uint64_t scrambled(std::uint64_t word) {
  word += 0x9E3779B97F4A7C15U;
  word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9U;
  word = (word ^ (word >> 27)) * 0x94D049BB133111EBU;
  return word ^ (word >> 31);
}

/// A 64-bit digest of a sequence of values, which fingerprints inputs. It is not cryptographic.
class Digest {
 public:
  template <class Integer>
  BURNSCAPE_HD Digest& add(Integer word) {
    state_ = scrambled(state_ ^ static_cast<std::uint64_t>(word));
    return *this;
  }
  BURNSCAPE_HD Digest& add(double number) { return add(math::bits_as<std::uint64_t>(number)); }
  BURNSCAPE_HD Digest& add(float number) { return add(math::bits_as<std::uint32_t>(number)); }
  BURNSCAPE_HD Digest& add(Vec2f pair) { return add(math::bits_as<std::uint64_t>(pair)); }
  BURNSCAPE_HD Digest& add(Cell cell) { return add(math::bits_as<std::uint64_t>(cell)); }
  Digest& add_text(std::string_view text) {
    for (const char letter : text) add(static_cast<unsigned char>(letter));
    return add(text.size());
  }

  Digest& add_bytes(std::span<const std::byte> bytes) {
    for (std::size_t start = 0; start < bytes.size(); start += sizeof state_) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[start], std::min(sizeof word, bytes.size() - start));
      add(word);
    }
    return add(bytes.size());
  }

  [[nodiscard]] BURNSCAPE_HD std::uint64_t value() const { return state_; }
  /// Returns the top 53 bits as a number that is uniform on [0, 1).
  [[nodiscard]] BURNSCAPE_HD double fraction() const { return static_cast<double>(state_ >> 11) * 0x1p-53; }

 private:
  std::uint64_t state_ = 0;
};

/// A counter-based random number generator (Salmon et al. 2011): a draw is the digest of a seed, a purpose
/// and counters such as a fire's id. So it depends on no earlier draw, and on no rank or thread.
using CounterRng = Digest;

}  // namespace burnscape
