#pragma once

#include <cstdint>
#include <functional>

namespace burnscape {

/// An engine calls this many times a second, from any thread, with about how many cells its present fires
/// have reached, or 0 if it cannot tell. The callee may abandon those fires by throwing.
using Heartbeat = std::function<void(std::int64_t cells)>;

}  // namespace burnscape
