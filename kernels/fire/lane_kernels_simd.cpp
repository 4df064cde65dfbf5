// Highway compiles this file once for each instruction set.
#include <bit>
#include <cstring>
#include <type_traits>

#include "kernels/fire/lane_kernels.hpp"
#include "kernels/simd_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fire/lane_kernels_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace burnscape::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class Tick>
using Tag = hn::CappedTag<Tick, cluster_lanes>;

template <class Tick, class Vector>
HWY_INLINE Vector after(Vector left, Vector ticks) {
  if constexpr (sizeof(Tick) == 2) {
    return hn::SaturatedSub(left, ticks);
  } else {
    return hn::Sub(hn::Max(left, ticks), ticks);
  }
}

template <class Tick>
HWY_INLINE void relax_cell(const Lanes<Tick>* cell_lanes, Lanes<Tick>* cells, std::uint8_t* changed,
                           std::ptrdiff_t stride, const Link<Tick>* link, const Link<Tick>* end) {
  const Tag<Tick> tag;
  // A copy that no store can alias, so that it stays in registers.
  const Lanes<Tick> from = *cell_lanes;
  for (; link != end; ++link) {
    const std::ptrdiff_t target = link->rows * stride + link->columns;
    const auto ticks = hn::Set(tag, link->ticks);
    Tick* to = cells[target].left;
    auto differences = hn::Zero(tag);
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < cluster_lanes; lane += hn::Lanes(tag)) {
      const auto before = hn::Load(tag, to + lane);
      const auto best = hn::Max(before, after<Tick>(hn::Load(tag, from.left + lane), ticks));
      hn::Store(best, tag, to + lane);
      differences = hn::Or(differences, hn::Xor(best, before));
    }
    changed[target] |= static_cast<std::uint8_t>(!hn::AllTrue(tag, hn::Eq(differences, hn::Zero(tag))));
  }
}

template <class Tick>
std::uint64_t relax(const Segment<Tick>& shared, bool eastward) {
  const Segment<Tick> segment = shared;
  std::uint64_t relaxed = 0;
  const int step = eastward ? 1 : -1;
  for (int cell = eastward ? 0 : link_tile_side - 1; cell >= 0 && cell < link_tile_side; cell += step) {
    if (segment.changed[cell] == 0) continue;
    segment.changed[cell] = 0;
    relaxed |= std::uint64_t{1} << cell;
    relax_cell(segment.cells + cell, segment.cells + cell, segment.changed + cell, segment.stride,
               segment.links + segment.link_starts[cell], segment.links + segment.link_starts[cell + 1]);
  }
  return relaxed;
}

template <class Tick>
void harvest(Lanes<Tick>* cells, std::uint64_t burned, std::uint64_t on_edge, std::uint32_t* counts,
             LaneTotals& totals) {
  const Tag<Tick> tag;
  Lanes<Tick> sums{};
  for (; burned != 0; burned &= burned - 1) {
    const int cell = std::countr_zero(burned);
    Tick* left = cells[cell].left;
    if (((on_edge >> cell) & 1) != 0) {
      for (int lane = 0; lane < cluster_lanes; ++lane) totals.reached_edge[lane] |= left[lane] != 0 ? 1 : 0;
    }
    std::size_t unburned = 0;
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < cluster_lanes; lane += hn::Lanes(tag)) {
      const auto arrived = hn::Min(hn::Load(tag, left + lane), hn::Set(tag, 1));
      unburned += hn::CountTrue(tag, hn::Eq(arrived, hn::Zero(tag)));
      hn::Store(hn::Add(hn::Load(tag, sums.left + lane), arrived), tag, sums.left + lane);
      hn::Store(hn::Zero(tag), tag, left + lane);
    }
    counts[cell] += cluster_lanes - unburned;
  }
  for (int lane = 0; lane < cluster_lanes; ++lane) totals.cells[lane] += sums.left[lane];
}

LaneKernels<std::uint16_t> narrow_kernels() { return {relax<std::uint16_t>, harvest<std::uint16_t>}; }
LaneKernels<std::uint32_t> wide_kernels() { return {relax<std::uint32_t>, harvest<std::uint32_t>}; }

}  // namespace burnscape::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace burnscape {

HWY_EXPORT(narrow_kernels);
HWY_EXPORT(wide_kernels);

template <class Tick>
LaneKernels<Tick> lane_kernels() {
  if (simd_target() == portable_simd_target) return portable_lane_kernels<Tick>();
  if constexpr (sizeof(Tick) == 2) {
    return HWY_DYNAMIC_DISPATCH(narrow_kernels)();
  } else {
    return HWY_DYNAMIC_DISPATCH(wide_kernels)();
  }
}
template LaneKernels<std::uint16_t> lane_kernels();
template LaneKernels<std::uint32_t> lane_kernels();

}  // namespace burnscape
#endif
