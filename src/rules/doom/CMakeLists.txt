wend_module(doom
  SOURCES angles.cpp arena.cpp body.cpp game.cpp gear.cpp harm.cpp movers.cpp rays.cpp triggers.cpp
          motions.cpp specials.cpp stage.cpp
  USES wend::level)
