#pragma once

#include <optional>
#include <vector>

#include "base/observer.hpp"
#include "model/case.hpp"

namespace burnscape {

/// What a case is read for. Each needs all that those before it need.
enum class Purpose { wind, behavior, run };

struct CaseText {
  std::string path;
  std::string text;
  std::vector<std::string> overrides;  ///< Each "dotted.key=value".
};

std::string read_case_text(const std::string& path);

/// The furthest purpose that the case's keys aim at.
Purpose purpose_of(const CaseText& source);

/// Validates every key that is present, and requires those that the purpose needs.
Case read_case(const CaseText& source, Purpose purpose, Observer& observer);

}  // namespace burnscape
