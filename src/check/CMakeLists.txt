wend_module(check
  SOURCES causes.cpp check.cpp explorer.cpp optimism.cpp ordering.cpp plans.cpp puzzle.cpp
          state_sets.cpp ways.cpp
  USES wend::level
  PRIVATE wend::search)
