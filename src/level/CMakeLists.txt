wend_module(level SOURCES finding.cpp level.cpp positions.cpp state.cpp web.cpp USES wend::geom)
