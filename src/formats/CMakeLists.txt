wend_module(formats
  SOURCES amd.cpp cell_data.cpp document.cpp gltf.cpp gltf_data.cpp json.cpp ldtk.cpp
          moving_ai.cpp obj.cpp open.cpp
          relic_file.cpp rules_file.cpp scene_level.cpp sector_level.cpp sector_shapes.cpp
          text_level.cpp tiled.cpp tiled_objects.cpp tiled_world.cpp
          toml.cpp universal_vtt.cpp volume_level.cpp wad.cpp wad_maps.cpp wad_nodes.cpp wad_udmf.cpp wad_writer.cpp
          wall_level.cpp xml.cpp
  USES wend::doom wend::relic wend::scene_rules wend::sectors wend::tiles wend::walls
  PRIVATE pugixml::pugixml nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ZLIB::ZLIB
          wend_zstd TinyGLTF::TinyGLTF)
