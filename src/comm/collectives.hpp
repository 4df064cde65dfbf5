#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "comm/communicator.hpp"

namespace burnscape {

/// Every rank's values, end to end in rank order.
template <class Values>
auto all_gather(Communicator& comm, const Values& own) {
  return from_bytes<std::remove_const_t<typename Values::value_type>>(
      comm.all_gather_bytes(std::as_bytes(std::span(own))));
}

/// One value from each rank.
template <class Value>
std::vector<Value> all_gather_one(Communicator& comm, const Value& own) {
  return all_gather(comm, std::span<const Value>(&own, 1));
}

/// The values of rank `from`, on every rank.
template <class Values>
Values broadcast(Communicator& comm, const Values& values, int from = 0) {
  const auto all = all_gather(comm, std::span(values).first(comm.rank() == from ? values.size() : 0));
  return {all.begin(), all.end()};
}

template <class Value>
Value broadcast_one(Communicator& comm, const Value& value) {
  return broadcast(comm, std::vector<Value>{value}).front();
}

/// Sends `outgoing[r]` to rank r, and returns all that arrived here, in rank order.
template <class Value>
std::vector<Value> all_to_all(Communicator& comm, const std::vector<std::vector<Value>>& outgoing) {
  std::vector<Bytes> messages;
  messages.reserve(outgoing.size());
  for (const std::vector<Value>& values : outgoing) messages.push_back(to_bytes(values));
  return from_bytes<Value>(comm.all_to_all_bytes(std::move(messages)));
}

/// Every rank's values on the root, and nothing elsewhere.
template <class Value>
std::vector<Value> gather_to_root(Communicator& comm, std::vector<Value> own) {
  std::vector<std::vector<Value>> outgoing(comm.size());
  outgoing.front() = std::move(own);
  return all_to_all(comm, outgoing);
}

/// Adds all ranks' terms one by one in rank order. When ranks hold consecutive runs of a fixed sequence,
/// the rounding is that of one process, however the sequence is split.
template <class Values>
auto ordered_sum(Communicator& comm, const Values& own_terms) {
  const auto terms = all_gather(comm, own_terms);
  return std::accumulate(terms.begin(), terms.end(), typename decltype(terms)::value_type{});
}

template <class Integer>
Integer sum_over_ranks(Communicator& comm, Integer own) {
  static_assert(std::is_integral_v<Integer>);
  return ordered_sum(comm, std::span<const Integer>(&own, 1));
}

template <class Value>
Value max_over_ranks(Communicator& comm, Value own) {
  return std::ranges::max(all_gather_one(comm, own));
}

/// Runs work that sends no messages over `comm`. If it throws an ExpectedError on any rank, every rank throws
/// that of the lowest such rank, so that none is left waiting.
void agree_on_errors(Communicator& comm, const std::function<void()>& local_work);

/// The same, for work that only the root does.
void on_root(Communicator& comm, const std::function<void()>& work);

}  // namespace burnscape
