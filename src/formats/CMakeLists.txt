wend_module(formats
  SOURCES cell_data.cpp document.cpp json.cpp ldtk.cpp moving_ai.cpp open.cpp rules_file.cpp
          text_level.cpp tiled.cpp tiled_objects.cpp tiled_world.cpp toml.cpp xml.cpp
          amd.cpp relic_file.cpp volume_level.cpp
  USES wend::relic wend::tiles
  PRIVATE pugixml::pugixml nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ZLIB::ZLIB
          wend_zstd)
