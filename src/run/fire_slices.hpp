#pragma once

#include "comm/collectives.hpp"
#include "model/fires.hpp"

namespace burnscape {

/// A DrawnFire is one random fire, with its ignition cell and its weather scenario.
struct DrawnFire {
  Cell cell;
  std::int32_t number = 0;
  std::int32_t scenario = 0;

  [[nodiscard]] Cell origin() const { return cell; }
  [[nodiscard]] Ignition ignition() const { return {number, {cell}, scenario}; }
};

/// FireSlices hold a case's random fires in slices of consecutive numbers, which the ranks keep in turn.
struct FireSlices {
  static constexpr std::int64_t fires_in_slice = 1 << 16;

  std::int64_t count = 0;
  std::vector<std::vector<DrawnFire>> slices;  ///< Those that other ranks keep are empty.

  [[nodiscard]] static int keeper_of(std::int64_t slice, const Communicator& comm) {
    return static_cast<int>(slice % comm.size());
  }

  /// Collective. Shows every rank each fire, in order of number.
  template <class Visit>
  void for_each(Communicator& comm, Visit visit) const {
    for (std::int64_t slice = 0; slice < std::ssize(slices); ++slice) {
      for (const DrawnFire& fire : broadcast(comm, slices[slice], keeper_of(slice, comm))) visit(fire);
    }
  }
};

}  // namespace burnscape
