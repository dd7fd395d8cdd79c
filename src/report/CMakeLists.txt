wend_module(report
  SOURCES json.cpp svg.cpp text.cpp walks.cpp
  USES wend::check wend::walk
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
