# wend_embed(OUTPUT FILE...) writes a source that defines a std::string_view for each file, named
# after it: report.js is wend::report::report_js. A change to one of the files configures again.
function(wend_embed output)
  set(source "#include \"report/html/page_files.hpp\"\n\nnamespace wend::report {\n")
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    string(APPEND source "constinit const std::string_view ${name} = R\"embedded(${text})embedded\";\n")
  endforeach()
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${output}.new "${source}}\n")
  file(COPY_FILE ${CMAKE_CURRENT_BINARY_DIR}/${output}.new ${CMAKE_CURRENT_BINARY_DIR}/${output}
    ONLY_IF_DIFFERENT)
endfunction()
