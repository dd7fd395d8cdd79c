wend_module(formats
  SOURCES allowance.cpp amd.cpp base64.cpp document.cpp gltf.cpp gltf_file.cpp gltf_meshes.cpp
          json.cpp ldtk.cpp level_files.cpp level_tables.cpp meshes.cpp moving_ai.cpp obj.cpp
          open.cpp own_file.cpp relic_file.cpp rules_file.cpp scene_level.cpp sector_level.cpp
          sector_shapes.cpp text_level.cpp tiled.cpp tiled_cells.cpp tiled_project.cpp
          tiled_properties.cpp tiled_shapes.cpp tiled_tileset.cpp tiled_world.cpp toml.cpp
          universal_vtt.cpp volume_level.cpp wad.cpp wad_maps.cpp wad_nodes.cpp wad_udmf.cpp
          wad_writer.cpp wall_level.cpp xml.cpp
  USES wend::doom wend::relic wend::scene_rules wend::sectors wend::tiles wend::walls
  PRIVATE pugixml::pugixml nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ZLIB::ZLIB
          wend_zstd)
