#pragma once

#include <algorithm>
#include <functional>
#include <numeric>

#include "comm/communicator.hpp"

// Every function here is collective: all the ranks of `comm` must call it, in the same order.
namespace burnscape {

/// Returns every rank's values, concatenated in rank order.
template <class Values>
auto all_gather(Communicator& comm, const Values& own) {
  return from_bytes<typename Values::value_type>(
      comm.gather_bytes(std::as_bytes(std::span(own)), Communicator::GatherTo::all));
}

template <class Value>
std::vector<Value> all_gather_one(Communicator& comm, const Value& own) {
  return all_gather(comm, std::span<const Value>(&own, 1));
}

/// Returns every rank's values in rank order on the root, and an empty vector on the other ranks.
template <class Value>
std::vector<Value> gather_to_root(Communicator& comm, const std::vector<Value>& own) {
  return from_bytes<Value>(comm.gather_bytes(std::as_bytes(std::span(own)), Communicator::GatherTo::root));
}

/// Returns the value that the rank `from` passes.
template <class Value>
Value broadcast_one(Communicator& comm, Value value, int from = 0) {
  static_assert(std::is_trivially_copyable_v<Value>);
  comm.broadcast_bytes(std::as_writable_bytes(std::span(&value, 1)), from);
  return value;
}

/// Returns the vector or string that the rank `from` passes. The other ranks' may be of any length.
template <class Values>
Values broadcast(Communicator& comm, Values values, int from = 0) {
  static_assert(std::is_trivially_copyable_v<typename Values::value_type>);
  values.resize(broadcast_one(comm, values.size(), from));
  comm.broadcast_bytes(std::as_writable_bytes(std::span(values)), from);
  return values;
}

/// Adds all ranks' terms one by one in rank order, which MPI's reductions do not promise. When ranks hold
/// consecutive runs of a fixed sequence, the rounding is that of one process, however the sequence is split.
template <class Values>
auto ordered_sum(Communicator& comm, const Values& own_terms) {
  const auto terms = all_gather(comm, own_terms);
  return std::accumulate(terms.begin(), terms.end(), typename Values::value_type{});
}

/// Adds integers, for which the order cannot matter. Unsigned sums wrap around, as sums of digests need.
template <class Integer>
Integer sum_over_ranks(Communicator& comm, Integer own) {
  static_assert(std::is_integral_v<Integer> && sizeof(Integer) <= sizeof(std::int64_t));
  return static_cast<Integer>(comm.all_reduce(static_cast<std::int64_t>(own), Communicator::Reduction::sum));
}

/// Returns the maximum of the ranks' values. Only signed integers use MPI's reduction, because Open MPI 4.1
/// can compare large unsigned ones as if they were signed.
template <class Value>
Value max_over_ranks(Communicator& comm, Value own) {
  if constexpr (!std::signed_integral<Value>) return std::ranges::max(all_gather_one(comm, own));
  return static_cast<Value>(comm.all_reduce(static_cast<std::int64_t>(own), Communicator::Reduction::max));
}

/// Runs work that sends no messages over `comm`. If the work throws an ExpectedError on any rank, every rank
/// throws the error of the lowest such rank, so that none is left waiting.
void agree_on_errors(Communicator& comm, const std::function<void()>& local_work);

/// Hands `take`, on the root, each rank's bytes in rank order, unless they are none. The root holds one
/// rank's at a time. If `take` throws an ExpectedError, every rank throws it.
void pass_to_root(Communicator& comm, std::span<const std::byte> own,
                  const std::function<void(std::span<const std::byte>)>& take);

/// Runs work on the root alone. If the work throws an ExpectedError, every rank throws it.
void on_root(Communicator& comm, const std::function<void()>& work);

}  // namespace burnscape
