#include "base/text.hpp"
#include <wend/grid/coords.hpp>

namespace wend::grid {

std::string to_string(Square cell) { return cat("(", cell.x, ", ", cell.y, ")"); }

}  // namespace wend::grid
