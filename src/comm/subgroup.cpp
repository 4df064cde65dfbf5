#include "comm/subgroup.hpp"

namespace burnscape {

template <class Sent, class Received>
void Subgroup::exchange(Sent sent, Received received) {
  std::vector<Transfer> sends;
  std::vector<Transfer> receives;
  for (int peer = 0; peer < size(); ++peer) {
    if (peer == rank()) continue;
    sends.push_back({peer, sent(peer)});
    receives.push_back({peer, received(peer)});
  }
  start_transfers(sends, receives);
  finish_transfers();
}

template <class Sent>
std::vector<Bytes> Subgroup::send_to_all(Sent sent) {
  std::vector<std::uint64_t> sizes_out(size());
  std::vector<std::uint64_t> sizes_in(size());
  for (int peer = 0; peer < size(); ++peer) sizes_out[peer] = sent(peer).size();
  exchange([&](int peer) { return std::as_writable_bytes(std::span(&sizes_out[peer], 1)); },
           [&](int peer) { return std::as_writable_bytes(std::span(&sizes_in[peer], 1)); });
  std::vector<Bytes> incoming(size());
  exchange(sent, [&](int peer) { return std::span(incoming[peer] = Bytes(sizes_in[peer])); });
  incoming[rank()] = to_bytes(sent(rank()));
  return incoming;
}

std::vector<Bytes> Subgroup::all_gather_bytes(std::span<const std::byte> own) {
  Bytes message = to_bytes(own);
  return send_to_all([&](int /*peer*/) { return std::span(message); });
}

std::vector<Bytes> Subgroup::all_to_all_bytes(std::vector<Bytes> outgoing) {
  return send_to_all([&](int peer) { return std::span(outgoing[peer]); });
}

void Subgroup::start_transfers(std::span<const Transfer> sends, std::span<const Transfer> receives) {
  const auto in_whole = [&](std::span<const Transfer> transfers) {
    std::vector<Transfer> renumbered(transfers.begin(), transfers.end());
    for (Transfer& transfer : renumbered) transfer.peer += static_cast<int>(ranks_.begin);
    return renumbered;
  };
  whole_.start_transfers(in_whole(sends), in_whole(receives));
}

}  // namespace burnscape
