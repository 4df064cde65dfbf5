#include <cuda_runtime.h>

#include <array>
#include <cstdio>
#include <new>
#include <stdexcept>

#include "kernels/cuda/launchers.cuh"

namespace burnscape {
namespace {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  // Clearing the error keeps a failed allocation from failing the next launch.
  static_cast<void>(cudaGetLastError());
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw std::runtime_error(std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status));
}

/// Prints a failure, for destructors, which cannot throw.
void report(cudaError_t status, const char* doing) {
  if (status == cudaSuccess || std::uncaught_exceptions() > 0) return;
  std::fprintf(stderr, "warning: CUDA failed while %s: %s\n", doing, cudaGetErrorString(status));
}

class CudaGpu final : public Gpu {
 public:
  explicit CudaGpu(int device) {
    check(cudaSetDevice(device), "selecting a device");
    check(cudaGetDeviceProperties(&properties_, device), "describing a device");
    for (cudaStream_t& stream : streams_)
      check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
  }
  ~CudaGpu() override {
    for (cudaStream_t stream : streams_) report(cudaStreamDestroy(stream), "ending a stream");
  }
  CudaGpu(const CudaGpu&) = delete;
  CudaGpu& operator=(const CudaGpu&) = delete;

  [[nodiscard]] std::string name() const override { return properties_.name; }
  [[nodiscard]] GpuId id() const override { return std::to_array(properties_.uuid.bytes); }
  [[nodiscard]] int resident_warps() const override {
    return properties_.multiProcessorCount * properties_.maxBlocksPerMultiProcessor;
  }
  [[nodiscard]] std::size_t free_bytes() override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "measuring free memory");
    return free;
  }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocating");
    std::shared_ptr<void> owner(memory, [](void* held) {
      report(cudaDeviceSynchronize(), "finishing with memory");
      report(cudaFree(held), "freeing");
    });
    clear(memory, bytes, Stream::main);
    wait(Stream::main);
    return owner;
  }

  std::shared_ptr<void> allocate_pinned(std::size_t bytes) override {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), "pinning memory");
    return {memory, [](void* held) {
              report(cudaDeviceSynchronize(), "finishing with pinned memory");
              report(cudaFreeHost(held), "freeing pinned memory");
            }};
  }

  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, handle(stream)), "copying");
  }
  void clear(void* memory, std::size_t bytes, Stream stream) override {
    check(cudaMemsetAsync(memory, 0, bytes, handle(stream)), "clearing");
  }
  void wait(Stream stream) override { check(cudaStreamSynchronize(handle(stream)), "running kernels"); }

 private:
  void launch_by_type(std::type_index type, const void* kernel, const LaunchExtent& extent,
                      Stream stream) override {
    const auto launcher = launchers().find(type);
    if (launcher == launchers().end()) throw std::logic_error(std::string("no launcher for ") + type.name());
    check(launcher->second(kernel, extent, handle(stream)), "launching a kernel");
  }

  [[nodiscard]] cudaStream_t handle(Stream stream) const {
    return streams_[static_cast<std::size_t>(stream)];
  }

  cudaDeviceProp properties_{};
  std::array<cudaStream_t, 2> streams_{};
};

}  // namespace

GpuCensus find_gpus() {
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaErrorInsufficientDriver) return {0, "there is no CUDA driver, or it is too old"};
  if (status != cudaSuccess || devices == 0)
    return {0, cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status)};
  return {devices, ""};
}

std::unique_ptr<Gpu> open_gpu(int device) { return std::make_unique<CudaGpu>(device); }

}  // namespace burnscape
