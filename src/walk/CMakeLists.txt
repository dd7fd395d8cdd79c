wend_module(walk
  SOURCES pilot.cpp planner.cpp walk.cpp
  USES wend::check
  PRIVATE wend::search)
