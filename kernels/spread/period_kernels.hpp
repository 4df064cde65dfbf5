#pragma once

#include "kernels/spread/period_spread.hpp"

namespace burnscape {

/// A list that threads append to. If `count` ends above `room`, items were lost and the host retries with
/// more.
template <class Item>
struct SharedList {
  Item* items;
  unsigned* count;
  unsigned room;

  template <class Atomics>
  BURNSCAPE_HD void add(const Item& item) const {
    const unsigned index = Atomics::add(count, 1);
    if (index < room) items[index] = item;
  }
};

/// An item and the index of its fire, among the fires that are on the device together.
template <class Item>
struct Owned {
  Item item;
  std::uint32_t fire;
};

/// Runs one of the steps of `PeriodSpread` for many fires on a GPU, with a thread for each item of a list.
/// `load` restores earlier arrival times, and `sift` keeps the crossings that the next period needs.
struct SpreadStep {
  enum Kind { load, resume_crossing, start_links, ignite, expand, settle, sift };

  Kind kind;
  unsigned first;
  unsigned count;
  PeriodTerms terms;
  const TravelTimeMetric* metrics;
  const FlameParameters* cell_flames;
  // These two arrays hold a window of cells for each fire.
  unsigned* arrivals;  ///< Stored as ~tick, so that 0 is unburned and an atomic maximum keeps the earliest.
  FlameKeys* flames;
  // The inputs: the fires' state at the start of the period.
  const std::uint32_t* ember_keys;
  Owned<BurnedCell>* burned;
  const Owned<Crossing>* crossings;
  const Owned<PendingIgnition>* pending_ignitions;
  // The outputs, and the lists of work in between.
  SharedList<Owned<QueuedCell>> queue;
  SharedList<Owned<BurnedCell>> fresh;
  SharedList<Owned<LateCrossing>> kept;
  SharedList<Owned<Crossing>> needed;
  SharedList<Owned<PendingIgnition>> embers;
  unsigned* outgrown;  ///< Set to 1 when a fire needs a larger window.

  template <class Atomics>
  struct Field {
    const SpreadStep& step;
    std::uint32_t fire;

    [[nodiscard]] BURNSCAPE_HD std::int64_t index_of(std::uint32_t place) const {
      return fire * step.terms.window.area() + place;
    }
    [[nodiscard]] BURNSCAPE_HD std::uint32_t arrival(std::uint32_t place) const {
      return ~step.arrivals[index_of(place)];
    }
    BURNSCAPE_HD void lower(std::uint32_t place, std::uint32_t tick) const {
      if (Atomics::raise(step.arrivals + index_of(place), ~tick) < ~tick && tick <= step.terms.end)
        step.queue.template add<Atomics>({{place, tick}, fire});
    }
    [[nodiscard]] BURNSCAPE_HD const TravelTimeMetric& metric(std::uint32_t place) const {
      return step.metrics[place];
    }
    [[nodiscard]] BURNSCAPE_HD const FlameParameters& flame_params(std::uint32_t place) const {
      return step.cell_flames[place];
    }
    [[nodiscard]] BURNSCAPE_HD std::uint16_t stencil(std::uint32_t place) const {
      return metric(place).stencil;
    }
    [[nodiscard]] BURNSCAPE_HD bool is_inner(std::uint32_t place) const {
      return step.terms.inner.contains(step.terms.window.cell_at(place));
    }
    [[nodiscard]] BURNSCAPE_HD std::uint32_t ticks(std::uint32_t place, std::uint32_t number) const {
      const StencilTables& tables = step.terms.tables;
      const LinkShape shape = tables.shapes[number];
      const MetricsAround around{&metric(place), step.terms.window.width()};
      const std::uint32_t time = link_ticks(shape, tables.pieces, step.terms.acceleration, around);
      return time == stalled && is_barred(shape, tables.pieces, around) ? barred : time;
    }
    [[nodiscard]] BURNSCAPE_HD std::uint32_t fresh_links(std::uint32_t place, std::uint16_t other) const {
      return links_beyond(step.terms.tables.stencils[stencil(place)], step.terms.tables.stencils[other]);
    }
    BURNSCAPE_HD LinkMasks classify_links(std::uint32_t place, std::uint32_t departure,
                                          std::uint32_t (&times)[max_links]) const {
      const Stencil& own = step.terms.tables.stencils[stencil(place)];
      LinkMasks masks;
      for (int link = 0; link < own.count; ++link) {
        const int offset = step.terms.offsets[own.shapes[link]];
        const std::uint32_t known = arrival(place + offset);
        times[link] = known > departure ? ticks(place, own.shapes[link]) : barred;
        masks.add(1U << link, offset, times[link], known, departure, step.terms);
      }
      return masks;
    }
    [[nodiscard]] BURNSCAPE_HD FlameKeys flames(std::uint32_t place) const {
      return step.flames[index_of(place)];
    }
    BURNSCAPE_HD void raise_flames(std::uint32_t place, FlameKeys keys) const {
      Atomics::raise(&step.flames[index_of(place)].longest, keys.longest);
      Atomics::raise(&step.flames[index_of(place)].shortest, keys.shortest);
    }
    BURNSCAPE_HD void keep(const LateCrossing& late) const { step.kept.template add<Atomics>({late, fire}); }
    BURNSCAPE_HD void keep(const PendingIgnition& pending) const {
      step.embers.template add<Atomics>({pending, fire});
    }
    [[nodiscard]] BURNSCAPE_HD std::uint32_t ember_key() const { return step.ember_keys[fire]; }
    BURNSCAPE_HD void outgrow() const { Atomics::raise(step.outgrown, 1U); }
  };

  template <class Atomics>
  BURNSCAPE_HD void operator()(unsigned index, Atomics /*kind*/) const {
    Field<Atomics> field{*this, 0};
    const PeriodSpread<Field<Atomics>> spread{terms, field};
    const auto take = [&](auto* list) -> auto& {
      field.fire = list[index].fire;
      return list[index].item;
    };
    if (kind == load || kind == start_links) {
      BurnedCell& cell = take(burned);
      if (kind == load) arrivals[field.index_of(cell.place)] = ~cell.tick;
      if (kind == start_links) cell.stencil = spread.start_links(cell);
    } else if (kind == expand || kind == settle) {
      const QueuedCell cell = take(queue.items);
      if (kind == expand) spread.expand(cell.place, cell.tick);
      if (kind == settle && field.arrival(cell.place) == cell.tick)
        fresh.add<Atomics>({spread.settle(cell.place), field.fire});
    } else if (kind == resume_crossing) {
      spread.resume_crossing(take(crossings));
    } else if (kind == ignite) {
      spread.ignite(take(pending_ignitions));
    } else if (spread.is_needed(take(kept.items))) {
      needed.add<Atomics>({spread.at_end(kept.items[index].item), field.fire});
    }
  }
};

}  // namespace burnscape
