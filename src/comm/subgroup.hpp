#pragma once

#include "base/geometry.hpp"
#include "comm/communicator.hpp"

namespace burnscape {

/// Some consecutive ranks of a job, this one among them, as a job of their own. It is made of transfers
/// between pairs, which suits a few dozen ranks. None of its transfers may be open during a collective call.
class Subgroup final : public Communicator {
 public:
  Subgroup(Communicator& whole, Range ranks) : whole_(whole), ranks_(ranks) {}

  [[nodiscard]] int rank() const override { return whole_.rank() - static_cast<int>(ranks_.begin); }
  [[nodiscard]] int size() const override { return static_cast<int>(ranks_.size()); }

  std::vector<Bytes> all_gather_bytes(std::span<const std::byte> own) override;
  std::vector<Bytes> all_to_all_bytes(std::vector<Bytes> outgoing) override;
  void start_transfers(std::span<const Transfer> sends, std::span<const Transfer> receives) override;
  void finish_transfers() override { whole_.finish_transfers(); }

 private:
  /// `sent(peer)` and `received(peer)` give the memory for each other rank.
  template <class Sent, class Received>
  void exchange(Sent sent, Received received);
  template <class Sent>
  std::vector<Bytes> send_to_all(Sent sent);

  Communicator& whole_;
  Range ranks_;
};

}  // namespace burnscape
