#pragma once

#include "service/attempt.hpp"

namespace burnscape {

/// The share of a job that is done, from its phase and what the phases should take.
double progress_of(const Attempt::Report& report, const PhaseSeconds& seconds);

/// Ends a job whose attempt is over; or, if its worker was at fault and this was not its last, leaves it to
/// be assigned.
void record_outcome(Job& job, const JobFolder& folder, const Attempt::Report& report, bool was_last);

/// The end of a file, or nothing.
std::string tail_of(const std::filesystem::path& path, std::size_t max_bytes);
/// The message with which burnscape ended, among all that it printed.
std::string last_error_in(const std::string& output);

}  // namespace burnscape
