wend_module(sectors
  SOURCES queries.cpp
  USES wend::geom)
