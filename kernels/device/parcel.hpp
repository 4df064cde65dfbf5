#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/portable.hpp"

namespace burnscape {

/// A Packed is where some values lie in a Parcel.
template <class Value>
struct Packed {
  std::size_t offset = 0;
  std::size_t size = 0;

  /// Returns the values in a copy of the parcel, or null if there are none.
  [[nodiscard]] BURNSCAPE_HD const Value* in(const std::byte* parcel) const {
    return size > 0 ? reinterpret_cast<const Value*>(parcel + offset) : nullptr;
  }
};

/// A Parcel gathers arrays of plain values, so that one copy takes them all to a GPU.
class Parcel {
 public:
  template <class Value>
  Packed<Value> add(std::span<const Value> values) {
    constexpr std::size_t alignment = 16;
    bytes_.resize((bytes_.size() + alignment - 1) / alignment * alignment);
    const Packed<Value> packed{bytes_.size(), values.size()};
    const std::span added = std::as_bytes(values);
    bytes_.insert(bytes_.end(), added.begin(), added.end());
    return packed;
  }
  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
};

}  // namespace burnscape
