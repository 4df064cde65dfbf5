#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/landscape.hpp"
#include "model/weather.hpp"

namespace burnscape {

/// An Expression is one named piece of a formula's text. `setting` says where the case gives it, for
/// messages.
struct Expression {
  std::string name;
  std::string text;
  std::string setting;
};

/// A SpreadFormula is the user's spread model for one fuel code. Each expression may use the names of those
/// before it.
struct SpreadFormula {
  int code = 0;
  std::vector<Expression> terms;
  Expression rate;
  Expression length_to_breadth;
  std::optional<Expression> intensity;
};

/// A FormulaLayer is a name that the user defines for formulas: a raster's values or, without a file, a
/// constant.
struct FormulaLayer {
  std::string name;
  std::optional<InputFile> file;
  double constant = 0;
};

/// FormulaInputs are all that a formula can read in one cell. `place` is the cell's centre on the map.
struct FormulaInputs {
  Vec2 place;
  const LandCell& land;
  double wind_20ft_ms = 0;
  double rise_ahead = 0;  ///< The slope, as rise over run, in the direction of the head.
  Moisture moisture;
  AirState air;
  std::span<const double> layers;
};

/// A FormulaFire is a formula's result, in SI units.
struct FormulaFire {
  double rate_ms = 0;
  double length_to_breadth = 1;
  std::optional<double> intensity_w_m;
};

/// A FormulaSet evaluates a case's formulas by number, on any thread. It throws InputError for a value that
/// no fire can have.
using FormulaSet = std::function<FormulaFire(int formula, const FormulaInputs&)>;

}  // namespace burnscape
