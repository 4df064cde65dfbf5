#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/landscape.hpp"
#include "model/weather.hpp"

namespace burnscape {

struct Expression {
  std::string name;
  std::string text;
  std::string setting;
};

/// A fuel code's own spread model. Each expression may use the names of those before it.
struct SpreadFormula {
  int code = 0;
  std::vector<Expression> terms;
  Expression rate;
  Expression length_to_breadth;
  std::optional<Expression> intensity;
};

/// A name of the user's own for formulas: a raster's values or, without a file, a constant.
struct FormulaLayer {
  std::string name;
  std::optional<InputFile> file;
  double constant = 0;
};

struct FormulaInputs {
  Vec2 place;
  const LandCell& land;
  double wind_20ft_ms = 0;
  double rise_ahead = 0;  ///< Over run, in the direction of the head.
  Moisture moisture;
  AirState air;
  std::span<const double> layers;
};

struct FormulaFire {
  double rate_ms = 0;
  double length_to_breadth = 1;
  std::optional<double> intensity_w_m;
};

/// Evaluates a case's formulas by number, for any thread. It refuses a value that no fire can have.
using FormulaSet = std::function<FormulaFire(int formula, const FormulaInputs&)>;

}  // namespace burnscape
