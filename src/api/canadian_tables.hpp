#pragma once

#include "base/input_file.hpp"

/// These read and write the columns of the Canadian Forest Service's package cffdrs, and take its defaults.
namespace burnscape {

/// Returns a CSV of fire behaviour, with a row for each row of a file.
std::string fbp_table(const InputFile& file);
/// Returns a file's rows of daily weather, with their codes and indices.
std::string fwi_table(const InputFile& file);

}  // namespace burnscape
