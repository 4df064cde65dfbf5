// The kernels of lane_kernels.hpp in SIMD form. Highway compiles this file once for each instruction set.
#include <array>
#include <bit>

#include "kernels/device/simd_target.hpp"
#include "kernels/spread/lane_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/spread/lane_kernels_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace burnscape::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class Tick>
using Tag = hn::CappedTag<Tick, batch_lanes>;

/// Returns max(left - ticks, 0), the time left after a link. Only 16-bit lanes have a saturating subtraction.
template <class Tick, class Vector>
HWY_INLINE Vector after(Vector left, Vector ticks) {
  if constexpr (sizeof(Tick) == 2) {
    return hn::SaturatedSub(left, ticks);
  } else {
    return hn::Sub(hn::Max(left, ticks), ticks);
  }
}

/// Relaxes a cell's links for all fires, to = max(to, from - ticks), and marks each target in which a lane
/// rose.
template <class Tick>
HWY_INLINE void relax_cell(const Lanes<Tick>* cell_lanes, Lanes<Tick>* cells, std::uint8_t* changed,
                           std::ptrdiff_t stride, const Link<Tick>* link, const Link<Tick>* end) {
  const Tag<Tick> tag;
  // No store can alias this copy, so it stays in registers.
  const Lanes<Tick> from = *cell_lanes;
  for (; link != end; ++link) {
    const std::ptrdiff_t target = link->rows * stride + link->columns;
    const auto ticks = hn::Set(tag, link->ticks);
    Tick* to = cells[target].left;
    auto differences = hn::Zero(tag);
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < batch_lanes; lane += hn::Lanes(tag)) {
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
void count(Lanes<Tick>* cells, std::uint64_t burned, std::uint64_t on_edge, std::uint32_t* counts,
           LaneTotals& totals) {
  const Tag<Tick> tag;
  Lanes<Tick> sums{};
  for (; burned != 0; burned &= burned - 1) {
    const int cell = std::countr_zero(burned);
    Tick* left = cells[cell].left;
    if (((on_edge >> cell) & 1) != 0) {
      for (int lane = 0; lane < batch_lanes; ++lane) totals.reached_edge[lane] |= left[lane] != 0 ? 1 : 0;
    }
    std::size_t unburned = 0;
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < batch_lanes; lane += hn::Lanes(tag)) {
      const auto arrived = hn::Min(hn::Load(tag, left + lane), hn::Set(tag, 1));
      unburned += hn::CountTrue(tag, hn::Eq(arrived, hn::Zero(tag)));
      hn::Store(hn::Add(hn::Load(tag, sums.left + lane), arrived), tag, sums.left + lane);
      hn::Store(hn::Zero(tag), tag, left + lane);
    }
    counts[cell] += batch_lanes - unburned;
  }
  for (int lane = 0; lane < batch_lanes; ++lane) totals.cells[lane] += sums.left[lane];
}

template <class Tick>
void trace(const Segment<Tick>& shared, const FlameSegment<Tick>& shared_flames, std::uint64_t burned) {
  const Tag<Tick> tag;
  const Segment<Tick> segment = shared;
  const FlameSegment<Tick> flames = shared_flames;
  for (; burned != 0; burned &= burned - 1) {
    const int cell = std::countr_zero(burned);
    const Lanes<Tick> from = segment.cells[cell];
    for (std::uint32_t index = segment.link_starts[cell], end = segment.link_starts[cell + 1]; index < end;
         ++index) {
      const Link<Tick> link = segment.links[index];
      const std::ptrdiff_t target = cell + link.rows * segment.stride + link.columns;
      const auto ticks = hn::Set(tag, link.ticks);
      const auto flame = hn::Set(tag, flames.links[index]);
      const auto counted_down = hn::Sub(hn::Set(tag, FlameLanes<Tick>::max_cm), flame);
      HWY_UNROLL(8)
      for (std::size_t lane = 0; lane < batch_lanes; lane += hn::Lanes(tag)) {
        const auto offer = after<Tick>(hn::Load(tag, from.left + lane), ticks);
        const auto came = hn::AndNot(hn::Eq(offer, hn::Zero(tag)),
                                     hn::Eq(offer, hn::Load(tag, segment.cells[target].left + lane)));
        Tick* longest = flames.cells[target].longest.left + lane;
        Tick* shortest = flames.cells[target].shortest.left + lane;
        hn::Store(hn::Max(hn::Load(tag, shortest), hn::IfThenElseZero(came, counted_down)), tag, shortest);
        hn::Store(hn::Max(hn::Load(tag, longest), hn::IfThenElseZero(came, flame)), tag, longest);
      }
    }
  }
}

/// This loop uses masks in place of branches, so the compiler vectorises it at the target's width.
template <class Tick>
std::uint32_t throwers(const Lanes<Tick>& lanes, const EmberKeys& keys, std::uint32_t cell_key) {
  static constexpr auto bits = [] {
    std::array<std::uint32_t, batch_lanes> all{};
    for (int lane = 0; lane < batch_lanes; ++lane) all[lane] = 1U << lane;
    return all;
  }();
  std::uint32_t mask = 0;
  for (int lane = 0; lane < batch_lanes; ++lane) {
    const std::uint32_t threshold = keys.spotting.threshold & (lanes.left[lane] != 0 ? ~0U : 0U);
    mask |= bits[lane] & (Spotting::draw(keys.of_fire[lane], cell_key) < threshold ? ~0U : 0U);
  }
  return mask;
}

template <class Tick>
LaneKernels<Tick> all_kernels() {
  return {relax<Tick>, count<Tick>, trace<Tick>, throwers<Tick>};
}
LaneKernels<std::uint16_t> narrow_kernels() { return all_kernels<std::uint16_t>(); }
LaneKernels<std::uint32_t> wide_kernels() { return all_kernels<std::uint32_t>(); }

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
