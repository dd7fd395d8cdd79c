wend_module(sectors
  SOURCES blocks.cpp build.cpp ground.cpp move.cpp queries.cpp router.cpp senses.cpp tighten.cpp
          tiler.cpp tiling.cpp tree.cpp view.cpp world.cpp
  USES wend::geom)
