#pragma once

#include <string>
#include <vector>

#include "base/observer.hpp"
#include "model/case.hpp"

namespace burnscape {

/// The command for which a case is read. `climate` needs only `history`. Each other purpose needs all the
/// keys that those before it need.
enum class Purpose { wind, behavior, run, climate };

/// The text of a case file, and the changes that --set makes to it.
struct CaseText {
  std::string path;
  std::string text;
  std::vector<std::string> overrides;  ///< Each is "dotted.key=value".
};

std::string read_case_text(const std::string& path);

/// Returns the most demanding purpose for which the case gives some key.
Purpose purpose_of(const CaseText& source);

/// Validates every key that is present, and requires those that the purpose needs.
Case read_case(const CaseText& source, Purpose purpose, Observer& observer);

/// Warns of the given keys that cannot act. Call it once the landscape has settled fire.crown.
void warn_of_unused_keys(Case settings, Purpose purpose, Observer& observer);

}  // namespace burnscape
