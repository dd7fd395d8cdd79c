wend_module(search SOURCES components.cpp USES wend::base)
