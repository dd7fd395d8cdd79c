wend_module(grid
  SOURCES coords.cpp hub_labels.cpp jump_search.cpp landmarks.cpp layout.cpp metric.cpp
          regions.cpp router.cpp shadows.cpp shapes.cpp sight.cpp smoothing.cpp step_search.cpp
          steps.cpp stops.cpp subgoal_bounds.cpp subgoals.cpp terrain.cpp
  USES wend::geom wend::search)
