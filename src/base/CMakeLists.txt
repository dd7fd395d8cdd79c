wend_module(base SOURCES error.cpp file.cpp parallel.cpp spelling.cpp text.cpp PRIVATE Threads::Threads)
