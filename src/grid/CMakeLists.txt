wend_module(grid
  SOURCES coords.cpp jump_search.cpp metric.cpp router.cpp step_search.cpp steps.cpp terrain.cpp
  USES wend::search)
