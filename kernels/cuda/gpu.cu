#include <cuda_runtime.h>

#include <array>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <utility>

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

cudaDeviceProp properties_of(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "describing a device");
  return properties;
}

class CudaDriver final : public GpuDriver {
 public:
  explicit CudaDriver(int device) : properties_(properties_of(device)) {
    check(cudaSetDevice(device), "selecting a device");
    for (Queue& queue : queues_)
      check(cudaStreamCreateWithFlags(&queue.stream, cudaStreamNonBlocking), "making a stream");
  }
  ~CudaDriver() override {
    for (const Queue& queue : queues_) report(cudaStreamDestroy(queue.stream), "ending a stream");
  }
  CudaDriver(const CudaDriver&) = delete;
  CudaDriver& operator=(const CudaDriver&) = delete;

  [[nodiscard]] std::string name() const override { return properties_.name; }
  [[nodiscard]] std::size_t free_bytes() override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "measuring free memory");
    return free;
  }
  [[nodiscard]] std::vector<std::type_index> kernels() const override {
    std::vector<std::type_index> types;
    types.reserve(launchers().size());
    for (const auto& [type, launcher] : launchers()) types.push_back(type);
    return types;
  }
  [[nodiscard]] KernelFacts facts_of(std::type_index kernel) const override {
    const Launcher& launcher = launcher_of(kernel);
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, launcher.function), "describing a kernel");
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, launcher.function, launcher.threads, 0),
          "fitting a kernel");
    return {attributes.numRegs, launcher.threads, blocks * properties_.multiProcessorCount};
  }

  std::shared_ptr<void> allocate(std::size_t bytes) override try {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocating");
    return {memory, [](void* held) {
              report(cudaDeviceSynchronize(), "finishing with memory");
              report(cudaFree(held), "freeing");
            }};
  } catch (const std::bad_alloc&) {
    return nullptr;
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
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue_of(stream).stream), "copying");
  }
  void clear(void* memory, std::size_t bytes, Stream stream) override {
    check(cudaMemsetAsync(memory, 0, bytes, queue_of(stream).stream), "clearing");
  }
  void launch(std::type_index type, const void* kernel, const LaunchExtent& extent, Stream stream) override {
    check(launcher_of(type).launch(kernel, extent, queue_of(stream).stream), "launching a kernel");
  }
  void time(Stream stream, const std::function<void()>& queue, double& total_s) override {
    Event start = record_event(stream);
    queue();
    queue_of(stream).timings.push_back({std::move(start), record_event(stream), &total_s});
  }

  [[nodiscard]] bool is_idle(Stream stream) override {
    const cudaError_t status = cudaStreamQuery(queue_of(stream).stream);
    if (status == cudaErrorNotReady) return false;
    check(status, "running kernels");
    return true;
  }
  void wait(Stream stream) override {
    check(cudaStreamSynchronize(queue_of(stream).stream), "running kernels");
    for (const Timing& timing : std::exchange(queue_of(stream).timings, {})) {
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, timing.start.get(), timing.end.get()), "reading a timer");
      *timing.total_s += milliseconds / 1000;
    }
  }

 private:
  using Event = std::shared_ptr<CUevent_st>;
  struct Timing {
    Event start;
    Event end;
    double* total_s;
  };
  struct Queue {
    cudaStream_t stream = nullptr;
    std::vector<Timing> timings;
  };

  static const Launcher& launcher_of(std::type_index type) {
    const auto launcher = launchers().find(type);
    if (launcher == launchers().end()) throw std::logic_error(std::string("no launcher for ") + type.name());
    return launcher->second;
  }

  Queue& queue_of(Stream stream) { return queues_[static_cast<std::size_t>(stream)]; }

  Event record_event(Stream stream) {
    cudaEvent_t made = nullptr;
    check(cudaEventCreate(&made), "making a timer");
    Event event(made, [](cudaEvent_t held) { report(cudaEventDestroy(held), "ending a timer"); });
    check(cudaEventRecord(made, queue_of(stream).stream), "starting a timer");
    return event;
  }

  cudaDeviceProp properties_;
  std::array<Queue, 2> queues_;
};

}  // namespace

GpuCensus find_gpus() {
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaErrorInsufficientDriver) return {{}, "there is no CUDA driver, or it is too old"};
  if (status != cudaSuccess || devices == 0)
    return {{}, cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status)};
  GpuCensus census;
  for (int device = 0; device < devices; ++device)
    census.devices.push_back(std::to_array(properties_of(device).uuid.bytes));
  return census;
}

std::unique_ptr<GpuDriver> open_gpu(int device) { return std::make_unique<CudaDriver>(device); }

}  // namespace burnscape
