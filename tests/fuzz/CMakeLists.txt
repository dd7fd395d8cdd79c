# The `fuzz` preset gives every file sanitizers and coverage. Tracing comparisons is slow, so only
# the readers have that too.
target_compile_options(wend_formats PRIVATE -fsanitize-coverage=trace-cmp)

add_executable(wend_fuzz main.cpp targets.cpp)
wend_configure(wend_fuzz)
target_include_directories(wend_fuzz PRIVATE ..)
target_compile_definitions(wend_fuzz PRIVATE WEND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(wend_fuzz PRIVATE wend::formats wend::report)
target_link_options(wend_fuzz PRIVATE -fsanitize=fuzzer)
