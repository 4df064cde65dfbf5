#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "io/case/case_draft.hpp"
#include "io/tables/run_file.hpp"

namespace burnscape {

/// Finds a file that a run file or a command file in `folder` names, or returns "". The path is often from
/// another machine, or relative to where the program was started, so the folders above are tried too, and
/// then its last part alone, in any letter case.
std::string find_named_file(const std::filesystem::path& folder, std::string name);

/// RunEntries hands out the entries of a run file, and keeps track of those that no key of a case has taken.
class RunEntries {
 public:
  using Keys = std::initializer_list<std::string_view>;

  explicit RunEntries(InputFile file);

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] bool has(std::string_view key) const;
  /// Returns the entry of the first of these keys that the file has, and marks it as carried over.
  const RunEntry* take(Keys keys);
  /// Marks an entry as not carried over after all. A null entry is ignored.
  void leave(const RunEntry* entry, const std::string& reason);

  /// These take an entry and read it. They leave one whose value is of no use.
  std::optional<double> number(Keys keys, double lowest, double highest, const std::string& advice = "");
  bool flag(Keys keys);
  std::string path(Keys keys);
  /// Reads `month day HHMM`, as the first such time on or after the day of `earliest_s`.
  std::optional<double> timestamp(std::string_view key, double earliest_s);

  /// Returns whether anything but the landscape has been taken.
  [[nodiscard]] bool any_taken() const;
  /// Describes each entry that was not carried over, and why.
  [[nodiscard]] std::vector<std::string> left_behind() const;

 private:
  InputFile file_;
  std::vector<RunEntry> entries_;
  std::set<const RunEntry*> taken_;
  std::map<const RunEntry*, std::string> reasons_;
};

/// Returns the midnight of the first day, on or after that of `earliest_s`, that has this month and day.
std::optional<double> next_day(const std::string& month, const std::string& day, double earliest_s);

/// Copies a run file's winds, moistures, times and conditioning into a draft case.
void carry_weather(RunEntries& entries, CaseDraft& draft);

}  // namespace burnscape
