#pragma once

#include <sys/mman.h>

#include <memory>
#include <new>

namespace burnscape {

/// Returns zeros that take no memory until they are written, a small page at a time.
inline std::shared_ptr<void> untouched_zeros(std::size_t bytes) {
  void* start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  madvise(start, bytes, MADV_NOHUGEPAGE);
  return {start, [bytes](void* memory) { munmap(memory, bytes); }};
}

/// Asks for huge pages wherever a whole one lies within some memory. That saves most of the page faults of an
/// array that will be filled.
inline void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace burnscape
