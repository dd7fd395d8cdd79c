wend_module(edges
  SOURCES angle.cpp blueprint.cpp cells.cpp index.cpp move.cpp pieces.cpp router.cpp sight.cpp
          spread.cpp surface.cpp touch.cpp turns.cpp walls.cpp
  USES wend::geom wend::grid wend::search)
