#pragma once

#include "io/tables/table.hpp"
#include "model/case.hpp"

namespace burnscape {

/// A MoistureClass names one of the five fuel moistures, and gives its valid range in percent.
struct MoistureClass {
  const char* name;
  double Moisture::* member;
  double lowest_pct;
  double highest_pct;
};

/// The lower limits catch fractions given for percentages.
inline constexpr std::array<MoistureClass, 5> moisture_classes{
    {{"dead_1h", &Moisture::dead_1h, 0.5, 300},
     {"dead_10h", &Moisture::dead_10h, 0.5, 300},
     {"dead_100h", &Moisture::dead_100h, 0.5, 300},
     {"live_herb", &Moisture::live_herb, 3, 500},
     {"live_woody", &Moisture::live_woody, 3, 500}}};

inline ColumnIndex column_of(const MoistureClass& kind, const Header& header) {
  return header.find({kind.name, fmt::format("{}_pct", kind.name)});
}

/// Reads an .fms file: lines of `model 1h 10h 100h herb woody [1000h]`, in percent.
MoistureTable read_moisture_file(const InputFile& file);

}  // namespace burnscape
