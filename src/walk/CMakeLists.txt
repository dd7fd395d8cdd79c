wend_module(walk
  SOURCES executive.cpp pilot.cpp planner.cpp walk.cpp
  USES wend::check
  PRIVATE wend::search)
