// This file models CUDA's devices, memory and streams. Each host thread has its own, as each rank would.
//
// SHIM_DEVICES and SHIM_MEGABYTES set the number and size of devices. With SHIM_FAULTY, a device returns one
// wrong bit in every large copy to the host.
#include <cuda_runtime.h>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>
#include <map>
#include <vector>

struct CUstream_st {
  std::vector<std::function<void()>> queue;
  bool was_queried = false;
};

struct CUevent_st {
  std::chrono::steady_clock::time_point time;
};

namespace shim {
namespace {

constexpr std::size_t page_bytes = 4096;

using Blocks = std::map<const std::byte*, std::size_t>;  ///< The size of each block, by address.
thread_local Blocks device_blocks;
thread_local Blocks pinned_blocks;
thread_local std::list<CUstream_st> streams;

int setting(const char* name, int usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : usual;
}

bool lies_in(const Blocks& blocks, const void* memory, std::size_t bytes) {
  const auto* start = static_cast<const std::byte*>(memory);
  const auto after = blocks.upper_bound(start);
  return after != blocks.begin() && start + bytes <= std::prev(after)->first + std::prev(after)->second;
}

bool is_reached_by_device(const void* memory, std::size_t bytes) {
  return lies_in(device_blocks, memory, bytes) || lies_in(pinned_blocks, memory, bytes);
}

/// Returns the size to map for a block: whole pages, and then a guard page that is never accessible.
std::size_t mapped_size(std::size_t bytes) {
  return (bytes + page_bytes - 1) / page_bytes * page_bytes + page_bytes;
}

/// Runs `work` with device memory accessible. At any other time, touching that memory is a fault.
template <class Work>
void on_device(Work work) {
  const auto protect = [](int access) {
    for (const auto& [start, bytes] : device_blocks)
      mprotect(const_cast<std::byte*>(start), mapped_size(bytes) - page_bytes, access);
  };
  protect(PROT_READ | PROT_WRITE);
  work();
  protect(PROT_NONE);
}

}  // namespace

void queue_kernel(const cudaLaunchConfig_t& config, std::function<void()> thread_body) {
  config.stream->queue.emplace_back(
      [config, body = std::move(thread_body)] { run_grid(config.gridDim.x, config.blockDim.x, body); });
}

void reject_host_pointers(std::span<const std::byte> argument) {
  for (std::size_t at = 0; at + sizeof(void*) <= argument.size(); at += sizeof(void*)) {
    std::byte* word = nullptr;
    std::memcpy(static_cast<void*>(&word), &argument[at], sizeof word);
    const auto address = reinterpret_cast<std::uintptr_t>(word);
    // Only values in the address range of heaps and stacks are suspect, as ordinary numbers seldom lie there.
    if (address >> 44 < 5 || address >> 47 != 0 || is_reached_by_device(word, 0)) continue;
    // Two 32-bit numbers can look like an address that AddressSanitizer has reserved, but seldom like one in
    // use.
    if (static_cast<std::uint32_t>(address) < 1U << 16) continue;
    unsigned char resident = 0;
    if (mincore(word - address % page_bytes, 1, &resident) == 0 && (resident & 1) != 0)
      fail("a kernel was handed a pointer to host memory");
  }
}

}  // namespace shim

cudaError_t cudaGetDeviceCount(int* count) {
  const int devices = shim::setting("SHIM_DEVICES", 1);
  if (devices == 0) return cudaErrorInsufficientDriver;
  *count = devices;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  return device < shim::setting("SHIM_DEVICES", 1) ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = {{}, 1};
  std::snprintf(properties->name, sizeof properties->name, "shim device %d", device);
  // A launcher that binds each rank to a device of its own lets every rank call that one device 0.
  const bool is_bound = shim::setting("SHIM_DEVICE_PER_RANK", 0) != 0;
  properties->uuid.bytes[0] = static_cast<char>(is_bound ? shim::setting("OMPI_COMM_WORLD_RANK", 0) : device);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = *total = static_cast<std::size_t>(shim::setting("SHIM_MEGABYTES", 1024)) << 20;
  for (const auto& [start, bytes] : shim::device_blocks) *free -= bytes;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  if (bytes > free) return cudaErrorMemoryAllocation;
  auto* start = static_cast<std::byte*>(
      mmap(nullptr, shim::mapped_size(bytes), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (start == MAP_FAILED) return cudaErrorMemoryAllocation;
  ASAN_POISON_MEMORY_REGION(start + bytes, shim::mapped_size(bytes) - bytes);
  // CUDA does not clear memory.
  mprotect(start, 1, PROT_WRITE);
  *start = std::byte{0xA5};
  mprotect(start, 1, PROT_NONE);
  shim::device_blocks[start] = bytes;
  *memory = start;
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  const std::size_t size =
      shim::mapped_size(shim::device_blocks.extract(static_cast<std::byte*>(memory)).mapped());
  ASAN_UNPOISON_MEMORY_REGION(memory, size);
  munmap(memory, size);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  *memory = std::malloc(bytes);
  shim::pinned_blocks[static_cast<std::byte*>(*memory)] = bytes;
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* memory) {
  shim::pinned_blocks.erase(static_cast<std::byte*>(memory));
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = &shim::streams.emplace_back();
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  shim::streams.remove_if([&](const CUstream_st& held) { return &held == stream; });
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  stream->was_queried = false;
  if (stream->queue.empty()) return cudaSuccess;
  shim::on_device([&] {
    for (const std::function<void()>& work : std::exchange(stream->queue, {})) work();
  });
  return cudaSuccess;
}

// A stream is busy the first time that it is asked, so that the host can stop its kernels before they run.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  stream->was_queried = !stream->was_queried;
  return stream->was_queried ? cudaErrorNotReady : cudaStreamSynchronize(stream);
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  stream->queue.emplace_back([event] { event->time = std::chrono::steady_clock::now(); });
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*function*/) {
  *attributes = {};
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* /*function*/,
                                                          int /*threads*/, std::size_t /*shared_bytes*/) {
  *blocks = 3;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  for (CUstream_st& stream : shim::streams) cudaStreamSynchronize(&stream);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  const bool to_host = !shim::is_reached_by_device(to, bytes);
  if (to_host && !shim::is_reached_by_device(from, bytes)) shim::fail("a copy lies outside device memory");
  const bool faulty = to_host && bytes > 1000 && shim::setting("SHIM_FAULTY", 0) != 0;
  stream->queue.emplace_back([=] {
    std::memcpy(to, from, bytes);
    if (faulty) *static_cast<std::byte*>(to) ^= std::byte{1};
  });
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  if (!shim::is_reached_by_device(memory, bytes)) shim::fail("a memset lies outside device memory");
  // Dropping a block's pages makes them zeros, and spares the host's memory for what kernels never touch.
  const bool is_whole = value == 0 && shim::device_blocks.contains(static_cast<std::byte*>(memory));
  const std::size_t dropped = is_whole ? bytes / shim::page_bytes * shim::page_bytes : 0;
  stream->queue.emplace_back([=] {
    madvise(memory, dropped, MADV_DONTNEED);
    std::memset(static_cast<std::byte*>(memory) + dropped, value, bytes - dropped);
  });
  return cudaSuccess;
}

cudaError_t cudaGetLastError() { return cudaSuccess; }

const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorNoDevice ? "no device" : "an error of the shim";
}
