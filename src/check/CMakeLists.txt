wend_module(check
  SOURCES causes.cpp check.cpp explorer.cpp inquiry.cpp optimism.cpp ordering.cpp places.cpp
          plans.cpp puzzle.cpp softlocks.cpp state_sets.cpp verdict.cpp ways.cpp
  USES wend::level
  PRIVATE wend::search)
