// A game that wants hex boards and nothing else.

#include <cstdio>

#include <wend/geom/vec.hpp>
#include <wend/grid/shapes.hpp>

int main() {
  const auto board = wend::grid::hexagon(2);
  std::printf("%zu hexes\n", board->cells().size());
  return board->cells().size() == 19 ? 0 : 1;
}
