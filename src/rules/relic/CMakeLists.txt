wend_module(relic
  SOURCES derive.cpp draw.cpp lints.cpp locks.cpp relic_level.cpp relic_sim.cpp site.cpp
          triggers.cpp
  USES wend::level wend::volume
  PRIVATE wend::search)
