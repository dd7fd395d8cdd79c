wend_module(report
  SOURCES json.cpp svg.cpp text.cpp
  USES wend::check
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
