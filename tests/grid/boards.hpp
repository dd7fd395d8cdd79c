#pragma once

#include <ostream>
#include <set>
#include <vector>

#include "support/support.hpp"
#include <wend/grid/shapes.hpp>

namespace wend::grid {

inline std::ostream& operator<<(std::ostream& out, Square cell) { return out << to_string(cell); }
inline std::ostream& operator<<(std::ostream& out, Hex cell) { return out << to_string(cell); }

}  // namespace wend::grid

namespace wend::test {

using namespace grid;

inline Board<Square> four(int width, int height) {
  return must(rectangle(width, height, Moves::four));
}
inline Board<Square> eight(int width, int height) {
  return must(rectangle(width, height, Moves::eight));
}

template <class C>
Index at(const Board<C>& board, std::type_identity_t<C> cell) {
  return must(board.at(cell));
}

template <class C>
std::vector<C> cells_of(const Board<C>& board, const std::vector<Index>& indices) {
  std::vector<C> cells;
  cells.reserve(indices.size());
  for (const Index index : indices) cells.push_back(board.cell(index));
  return cells;
}

inline auto among(std::set<Square> cells) {
  return [cells = std::move(cells)](Square cell) { return cells.contains(cell); };
}
inline auto all_but(std::set<Square> cells) {
  return [cells = std::move(cells)](Square cell) { return !cells.contains(cell); };
}

}  // namespace wend::test
