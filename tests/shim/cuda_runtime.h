#pragma once

// This header stands in for CUDA's, so that tests can run the real kernel sources on the CPU.
//
// Each CUDA thread is a fiber, and a warp's threads take turns between warp operations. The shim is stricter
// than a device where that finds bugs: queued work runs only when it is waited for, the host cannot touch
// device memory, a kernel cannot be handed host memory, and a warp that diverges at a warp operation aborts.
// Blocks run one at a time, in a shuffled order. It says little about races between warps, and nothing about
// speed.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <source_location>
#include <span>
#include <tuple>
#include <utility>

#define __global__
#define __device__
#define __shared__ static thread_local
#define __grid_constant__
#define __launch_bounds__(threads, blocks)

enum cudaError_t {
  cudaSuccess,
  cudaErrorMemoryAllocation,
  cudaErrorInsufficientDriver,
  cudaErrorNoDevice,
  cudaErrorInvalidDevice,
  cudaErrorNotReady
};
enum cudaMemcpyKind { cudaMemcpyDefault };
inline constexpr unsigned cudaStreamNonBlocking = 1;

struct dim3 {
  dim3(unsigned size = 1) : x(size) {}
  unsigned x;
};
extern thread_local dim3 threadIdx;
extern thread_local dim3 blockIdx;

struct CUstream_st;
using cudaStream_t = CUstream_st*;
struct CUevent_st;
using cudaEvent_t = CUevent_st*;

struct cudaFuncAttributes {
  int numRegs;
};

struct cudaDeviceProp {
  char name[256];
  int multiProcessorCount;
  struct {
    char bytes[16];
  } uuid;
};

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  cudaStream_t stream;
};

cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMallocHost(void** memory, std::size_t bytes);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads, std::size_t shared_bytes);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaGetLastError();
const char* cudaGetErrorString(cudaError_t status);

namespace shim {

[[noreturn]] void fail(const char* reason);
void queue_kernel(const cudaLaunchConfig_t& config, std::function<void()> thread_body);
void run_grid(unsigned blocks, unsigned threads, const std::function<void()>& thread_body);
void reject_host_pointers(std::span<const std::byte> argument);

/// Waits for the whole warp to come to the same line, and returns every thread's value.
const std::uint32_t* exchange(unsigned mask, std::uint32_t value, std::source_location place);

/// Waits for the whole block to come to the same line.
void wait_for_block(std::source_location place);

template <class Argument>
void check_argument(Argument argument) {
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&argument);
  reject_host_pointers(std::as_bytes(std::span(&argument, 1)));
#endif
  static_cast<void>(argument);
}

}  // namespace shim

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
  (shim::check_argument(arguments), ...);
  shim::queue_kernel(
      *config, [kernel, copies = std::tuple<Parameters...>(arguments...)] { std::apply(kernel, copies); });
  return cudaSuccess;
}

inline void __syncwarp(std::source_location place = std::source_location::current()) {
  shim::exchange(~0U, 0, place);
}

inline void __syncthreads(std::source_location place = std::source_location::current()) { shim::wait_for_block(place); }

inline unsigned __ballot_sync(unsigned mask, bool vote,
                              std::source_location place = std::source_location::current()) {
  const std::uint32_t* votes = shim::exchange(mask, vote ? 1 : 0, place);
  unsigned ballot = 0;
  for (int lane = 0; lane < 32; ++lane) ballot |= votes[lane] << lane;
  return ballot;
}

template <class Value>
Value __shfl_sync(unsigned mask, Value value, int lane,
                  std::source_location place = std::source_location::current()) {
  return std::bit_cast<Value>(shim::exchange(mask, std::bit_cast<std::uint32_t>(value), place)[lane & 31]);
}

template <class Value>
Value __shfl_xor_sync(unsigned mask, Value value, int flip,
                      std::source_location place = std::source_location::current()) {
  return __shfl_sync(mask, value, static_cast<int>(threadIdx.x) ^ flip, place);
}

inline unsigned atomicExch(unsigned* word, unsigned value) { return std::exchange(*word, value); }
inline unsigned atomicAdd(unsigned* word, unsigned value) { return atomicExch(word, *word + value); }
inline void atomicAdd(unsigned long long* word, unsigned long long value) { *word += value; }
inline unsigned atomicOr(unsigned* word, unsigned bits) { return atomicExch(word, *word | bits); }
inline unsigned atomicAnd(unsigned* word, unsigned bits) { return atomicExch(word, *word & bits); }
template <class Word>
Word atomicMax(Word* word, Word value) { return std::exchange(*word, Word{std::max(*word, value)}); }

inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __clz(int bits) { return std::countl_zero(static_cast<unsigned>(bits)); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }

inline unsigned __vmaxu2(unsigned a, unsigned b) {
  return std::max(a & 0xFFFFU, b & 0xFFFFU) | std::max(a & 0xFFFF0000U, b & 0xFFFF0000U);
}
inline unsigned __vsubus2(unsigned a, unsigned b) { return __vmaxu2(a, b) - b; }
