#include "tests/support/thread_ranks.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <tuple>
#include <utility>

#include "comm/collectives.hpp"

namespace burnscape {
namespace {

/// Mailboxes holds a queue of messages for each sender, receiver and tag.
class Mailboxes {
 public:
  void send(int from, int to, int tag, Bytes message) {
    const std::scoped_lock lock(mutex_);
    boxes_[{from, to, tag}].push_back(std::move(message));
    changed_.notify_all();
  }

  Bytes receive(int from, int to, int tag) {
    std::unique_lock lock(mutex_);
    std::deque<Bytes>& box = boxes_[{from, to, tag}];
    changed_.wait(lock, [&] { return !box.empty() || failure_; });
    if (box.empty()) throw std::runtime_error("another rank failed");
    Bytes message = std::move(box.front());
    box.pop_front();
    return message;
  }

  /// Records that a rank has failed, and wakes the ranks that may be waiting for it.
  void close(const std::exception_ptr& failure) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = failure;
    changed_.notify_all();
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  std::atomic<int> last_tag = 0;  ///< Each split takes new tags, so that groups never mix their messages.

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::tuple<int, int, int>, std::deque<Bytes>> boxes_;
  std::exception_ptr failure_;
};

/// A ThreadRank builds every collective from the all-to-all exchange, which is fast enough for tests.
class ThreadRank final : public Communicator {
 public:
  /// `threads` lists the group's members by rank. Collectives use `tag`, and transfers `tag + 1`.
  ThreadRank(Mailboxes& mail, std::vector<int> threads, int own_thread, int tag)
      : mail_(mail), threads_(std::move(threads)), tag_(tag) {
    rank_ = static_cast<int>(std::ranges::find(threads_, own_thread) - threads_.begin());
    size_ = static_cast<int>(threads_.size());
  }

  void broadcast_bytes(std::span<std::byte> bytes, int from) override {
    std::ranges::copy(gather_bytes(bytes.first(rank_ == from ? bytes.size() : 0), GatherTo::all),
                      bytes.begin());
  }

  std::int64_t all_reduce(std::int64_t own, Reduction reduction) override {
    if (reduction == Reduction::max) return std::ranges::max(all_gather_one(*this, own));
    return static_cast<std::int64_t>(ordered_sum(*this, std::vector{static_cast<std::uint64_t>(own)}));
  }

  Bytes gather_bytes(std::span<const std::byte> own, GatherTo receivers) override {
    std::vector<Bytes> outgoing(receivers == GatherTo::all ? size_ : 1, to_bytes(own));
    outgoing.resize(size_);
    Bytes all;
    for (const Bytes& part : all_to_all_bytes(std::move(outgoing)))
      all.insert(all.end(), part.begin(), part.end());
    return all;
  }

  std::vector<Bytes> all_to_all_bytes(std::vector<Bytes> messages) override {
    for (int peer = 0; peer < size_; ++peer)
      mail_.send(threads_[rank_], threads_[peer], tag_, std::move(messages[peer]));
    for (int peer = 0; peer < size_; ++peer)
      messages[peer] = mail_.receive(threads_[peer], threads_[rank_], tag_);
    return messages;
  }

  std::unique_ptr<Communicator> split(int color) override {
    const std::vector<int> colors = all_gather_one(*this, color);
    std::vector<int> members;
    for (int peer = 0; peer < size_; ++peer)
      if (colors[peer] == color) members.push_back(threads_[peer]);
    return std::make_unique<ThreadRank>(mail_, members, threads_[rank_],
                                        broadcast_one(*this, mail_.last_tag += 2));
  }

  void start_transfers(std::span<const Transfer> sends, std::span<const Transfer> receives) override {
    for (const auto& [peer, bytes] : sends)
      mail_.send(threads_[rank_], threads_[peer], tag_ + 1, to_bytes(bytes));
    awaited_.insert(awaited_.end(), receives.begin(), receives.end());
  }

  void finish_transfers() override {
    for (const auto& [peer, bytes] : std::exchange(awaited_, {})) {
      const Bytes message = mail_.receive(threads_[peer], threads_[rank_], tag_ + 1);
      if (message.size() != bytes.size()) throw std::logic_error("a transfer has the wrong size");
      std::ranges::copy(message, bytes.begin());
    }
  }

 private:
  Mailboxes& mail_;
  std::vector<int> threads_;
  int tag_;
  std::vector<Transfer> awaited_;
};

}  // namespace

void run_as_thread_ranks(int ranks, const std::function<void(Communicator&)>& job) {
  Mailboxes mail;
  std::vector<int> threads(ranks);
  std::iota(threads.begin(), threads.end(), 0);
  const auto run_rank = [&](int rank) {
    try {
      ThreadRank comm(mail, threads, rank, 0);
      job(comm);
    } catch (...) {
      mail.close(std::current_exception());
    }
  };
  {
    std::vector<std::jthread> others;
    for (int rank = 1; rank < ranks; ++rank) others.emplace_back(run_rank, rank);
    run_rank(0);
  }
  mail.rethrow_failure();
}

}  // namespace burnscape
