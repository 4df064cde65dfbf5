// This file runs a grid's threads as fibers, one warp at a time, each up to the block's next barrier.
#include <cuda_runtime.h>

#include <array>
#include <boost/context/fiber.hpp>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <numeric>
#include <random>
#include <vector>

thread_local dim3 threadIdx;
thread_local dim3 blockIdx;

namespace shim {
namespace {

namespace context = boost::context;

constexpr unsigned warp_size = 32;

/// A Warp is 32 fibers that last as long as the host thread. Each runs one CUDA thread after another.
class Warp {
 public:
  Warp() {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      fibers_[lane] = context::fiber(std::allocator_arg, context::fixedsize_stack(1 << 18),
                                     [this, lane](context::fiber&& scheduler) {
                                       scheduler_ = std::move(scheduler);
                                       while (body_ != nullptr) {
                                         (*body_)();
                                         lines_[lane] = finished;
                                         yield();
                                       }
                                       return std::move(scheduler_);
                                     });
    }
  }
  ~Warp() {
    body_ = nullptr;
    for (context::fiber& fiber : fibers_) fiber = std::move(fiber).resume();
  }
  Warp(const Warp&) = delete;
  Warp& operator=(const Warp&) = delete;

  static constexpr unsigned finished = 0;
  /// This is added to the line of a block's barrier.
  static constexpr unsigned barrier = 1U << 31;

  /// Runs the threads up to their end or a barrier, and returns which.
  unsigned run(unsigned first_thread, const std::function<void()>& body) {
    body_ = &body;
    do {
      // The lanes' order keeps changing, to expose a thread that relies on another without waiting for it.
      order_ = order_ * 5 + 1;
      for (unsigned turn = 0; turn < warp_size; ++turn) {
        const unsigned lane = (turn ^ (order_ >> 8)) % warp_size;
        threadIdx.x = first_thread + lane;
        fibers_[lane] = std::move(fibers_[lane]).resume();
      }
      if (std::ranges::count(lines_, lines_.front()) != warp_size)
        fail("a warp's threads came to different warp operations");
      shared_ = offered_;
    } while (lines_.front() != finished && lines_.front() < barrier);
    return lines_.front();
  }

  const std::uint32_t* exchange(std::uint32_t value, unsigned line) {
    offered_[threadIdx.x % warp_size] = value;
    lines_[threadIdx.x % warp_size] = line;
    yield();
    return shared_.data();
  }

 private:
  void yield() { scheduler_ = std::move(scheduler_).resume(); }

  std::array<context::fiber, warp_size> fibers_;
  context::fiber scheduler_;
  const std::function<void()>* body_ = nullptr;
  unsigned order_ = 0;
  std::array<unsigned, warp_size> lines_{};
  std::array<std::uint32_t, warp_size> offered_{};
  std::array<std::uint32_t, warp_size> shared_{};
};

Warp& own_warp() {
  static thread_local std::deque<Warp> warps;
  while (warps.size() <= threadIdx.x / warp_size) warps.emplace_back();
  return warps[threadIdx.x / warp_size];
}

/// Returns the numbers below `count`, in another order at each call, to expose a kernel that relies on one.
std::vector<unsigned> shuffled(unsigned count) {
  static thread_local std::minstd_rand random(1);
  std::vector<unsigned> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, random);
  return numbers;
}

void run_block(unsigned warps, const std::function<void()>& thread_body) {
  std::vector<unsigned> stops(warps);
  do {
    for (const unsigned warp : shuffled(warps)) {
      threadIdx.x = warp * warp_size;
      stops[warp] = own_warp().run(threadIdx.x, thread_body);
    }
    if (std::ranges::min(stops) != std::ranges::max(stops))
      fail("a block's warps came to different barriers");
  } while (stops.front() != Warp::finished);
}

}  // namespace

void fail(const char* reason) {
  std::fprintf(stderr, "CUDA shim: %s\n", reason);
  std::abort();
}

void run_grid(unsigned blocks, unsigned threads, const std::function<void()>& thread_body) {
  if (blocks == 0 || threads == 0 || threads > 1024 || threads % warp_size != 0)
    fail("a launch has an invalid shape");
  for (const unsigned block : shuffled(blocks)) {
    blockIdx.x = block;
    run_block(threads / warp_size, thread_body);
  }
}

void wait_for_block(std::source_location place) { own_warp().exchange(0, Warp::barrier + place.line()); }

const std::uint32_t* exchange(unsigned mask, std::uint32_t value, std::source_location place) {
  if (mask != ~0U) fail("only whole warps are modelled");
  return own_warp().exchange(value, place.line());
}

}  // namespace shim
