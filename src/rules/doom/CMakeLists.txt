wend_module(doom
  SOURCES motions.cpp specials.cpp stage.cpp
  USES wend::level)
