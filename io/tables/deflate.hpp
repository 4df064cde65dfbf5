#pragma once

#include <memory>
#include <span>
#include <vector>

#include <cpl_conv.h>

namespace burnscape {

/// Returns bytes compressed into zlib's format, at its fastest level.
inline std::vector<std::byte> deflated(std::span<const std::byte> bytes) {
  std::size_t size = 0;
  const std::unique_ptr<void, decltype(&VSIFree)> packed(
      CPLZLibDeflate(bytes.data(), bytes.size(), 1, nullptr, 0, &size), VSIFree);
  if (!packed) throw std::bad_alloc();
  const auto* first = static_cast<const std::byte*>(packed.get());
  return {first, first + size};
}

}  // namespace burnscape
