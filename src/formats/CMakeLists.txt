set(decoders "")
if(WEND_WITH_MESHOPT)
  list(APPEND decoders wend_meshoptimizer)
endif()
if(WEND_WITH_DRACO)
  list(APPEND decoders wend_draco)
endif()
wend_module(formats
  USES wend::doom wend::relic wend::scene_rules wend::sectors wend::tiles wend::walls
  PRIVATE wend::side pugixml::pugixml nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
          wend_minizip wend_zlib wend_zstd ${decoders})
target_compile_definitions(wend_formats PRIVATE
  WEND_WITH_MESHOPT=$<BOOL:${WEND_WITH_MESHOPT}> WEND_WITH_DRACO=$<BOOL:${WEND_WITH_DRACO}>)
