// This file runs a grid's threads as fibers, one warp at a time.
#include <cuda_runtime.h>

#include <array>
#include <boost/context/fiber.hpp>
#include <cstdio>
#include <cstdlib>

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

  void run(unsigned first_thread, const std::function<void()>& body) {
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
    } while (lines_.front() != finished);
  }

  const std::uint32_t* exchange(std::uint32_t value, unsigned line) {
    offered_[threadIdx.x % warp_size] = value;
    lines_[threadIdx.x % warp_size] = line;
    yield();
    return shared_.data();
  }

 private:
  static constexpr unsigned finished = 0;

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
  static thread_local Warp warp;
  return warp;
}

}  // namespace

void fail(const char* reason) {
  std::fprintf(stderr, "CUDA shim: %s\n", reason);
  std::abort();
}

void run_grid(unsigned blocks, unsigned threads, const std::function<void()>& thread_body) {
  if (blocks == 0 || threads == 0 || threads > 1024 || threads % warp_size != 0)
    fail("a launch has an invalid shape");
  // Blocks run in reverse, to expose a kernel that relies on their order.
  for (unsigned block = blocks; block-- > 0;) {
    blockIdx.x = block;
    for (unsigned first = 0; first < threads; first += warp_size) own_warp().run(first, thread_body);
  }
}

const std::uint32_t* exchange(unsigned mask, std::uint32_t value, std::source_location place) {
  if (mask != ~0U) fail("only whole warps are modelled");
  return own_warp().exchange(value, place.line());
}

}  // namespace shim
