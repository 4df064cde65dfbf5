#pragma once

#include "core/case.hpp"

namespace burnscape {

struct WindRasters {
  InputFile speed;
  InputFile from;
  double speed_unit_ms = 1;
  double height_m = 0;
};

/// Reads an .atm: optional header lines, then `month day HHMM speed direction [cloud]`. Its rows must all
/// name one wind.
WindRasters read_atm_index(const InputFile& file);

}  // namespace burnscape
