#pragma once

#include "model/case.hpp"

namespace burnscape {

/// The names that a case may not give to its own layers and terms.
bool is_built_in_name(const std::string& name);

/// Refuses an expression that does not parse, or that uses a value which the case does not give.
FormulaSet compile_formulas(const Case& settings);

}  // namespace burnscape
