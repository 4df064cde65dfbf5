#pragma once

#include "comm/communicator.hpp"
#include "kernels/device/gpu.hpp"

/// Before a job first uses a kind of kernel, a small trial compares the GPU's answer with the CPU's.
namespace burnscape {

enum class Trial { narrow_lanes, wide_lanes, fronts, canadian_fronts, automaton, wind };

/// Throws std::runtime_error if the answers differ, and DeviceFull if the trial does not fit the device.
/// `alone` is a group of one rank.
void run_trial(Gpu& gpu, Trial trial, Communicator& alone);

}  // namespace burnscape
