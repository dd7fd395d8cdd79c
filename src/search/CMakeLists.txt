wend_module(search SOURCES best_first.cpp components.cpp USES wend::base)
