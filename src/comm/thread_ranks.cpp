#include "comm/thread_ranks.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <tuple>

namespace burnscape {
namespace {

/// Keeps collectives apart from the transfers that may be in flight around them.
enum class Channel { collective, transfer };

class PostOffice {
 public:
  void send(int from, int to, Channel channel, Bytes message) {
    const std::scoped_lock lock(mutex_);
    boxes_[{from, to, channel}].push_back(std::move(message));
    changed_.notify_all();
  }

  Bytes receive(int from, int to, Channel channel) {
    std::unique_lock lock(mutex_);
    std::deque<Bytes>& box = boxes_[{from, to, channel}];
    changed_.wait(lock, [&] { return !box.empty() || failure_; });
    if (box.empty()) throw std::runtime_error("another rank failed");
    Bytes message = std::move(box.front());
    box.pop_front();
    return message;
  }

  /// Wakes the ranks that wait for one that has failed.
  void close(const std::exception_ptr& failure) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = failure;
    changed_.notify_all();
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::tuple<int, int, Channel>, std::deque<Bytes>> boxes_;
  std::exception_ptr failure_;
};

class ThreadRank final : public Communicator {
 public:
  ThreadRank(PostOffice& post, int rank, int size) : post_(post), rank_(rank), size_(size) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  std::vector<Bytes> all_gather_bytes(std::span<const std::byte> own) override {
    return all_to_all_bytes(std::vector<Bytes>(size_, to_bytes(own)));
  }

  std::vector<Bytes> all_to_all_bytes(std::vector<Bytes> outgoing) override {
    for (int peer = 0; peer < size_; ++peer) {
      post_.send(rank_, peer, Channel::collective, std::move(outgoing[peer]));
    }
    std::vector<Bytes> incoming(size_);
    for (int peer = 0; peer < size_; ++peer) incoming[peer] = post_.receive(peer, rank_, Channel::collective);
    return incoming;
  }

  void start_transfers(std::span<const Transfer> sends, std::span<const Transfer> receives) override {
    for (const Transfer& send : sends) post_.send(rank_, send.peer, Channel::transfer, to_bytes(send.bytes));
    awaited_.insert(awaited_.end(), receives.begin(), receives.end());
  }

  void finish_transfers() override {
    for (const Transfer& awaited : awaited_) {
      const Bytes message = post_.receive(awaited.peer, rank_, Channel::transfer);
      if (message.size() != awaited.bytes.size()) throw std::logic_error("a transfer has the wrong size");
      std::ranges::copy(message, awaited.bytes.begin());
    }
    awaited_.clear();
  }

 private:
  PostOffice& post_;
  int rank_;
  int size_;
  std::vector<Transfer> awaited_;
};

}  // namespace

void run_as_thread_ranks(int ranks, const std::function<void(Communicator&)>& job) {
  PostOffice post;
  const auto run_rank = [&](int rank) {
    try {
      ThreadRank comm(post, rank, ranks);
      job(comm);
    } catch (...) {
      post.close(std::current_exception());
    }
  };
  {
    std::vector<std::jthread> others;
    for (int rank = 1; rank < ranks; ++rank) others.emplace_back(run_rank, rank);
    run_rank(0);
  }
  post.rethrow_failure();
}

}  // namespace burnscape
