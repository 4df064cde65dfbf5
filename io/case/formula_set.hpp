#pragma once

#include "model/case.hpp"

namespace burnscape {

/// Returns whether a name is reserved, so that a case may not give it to a layer or a term.
bool is_built_in_name(const std::string& name);

/// Parses a case's formulas, and refuses an expression that does not parse, or that uses a value which
/// the case does not give.
FormulaSet compile_formulas(const Case& settings);

}  // namespace burnscape
