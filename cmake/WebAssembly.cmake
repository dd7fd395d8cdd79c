# What Emscripten builds. Everything is compiled once, with atomics, and the program is linked twice:
# with threads for Node, and without for the page, since a static site cannot ask for shared memory.
add_compile_options(-pthread -fwasm-exceptions)
add_link_options(-fwasm-exceptions -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB
  -sEXIT_RUNTIME -Wno-version-check)
# So that Threads::Threads adds no flag to the page's link.
set(CMAKE_HAVE_LIBC_PTHREAD ON)

function(wend_link_for_node target)
  target_link_options(${target} PRIVATE -pthread -Wno-pthreads-mem-growth -sPROXY_TO_PTHREAD
    -sMALLOC=mimalloc -sENVIRONMENT=node,worker)
endfunction()

# Makes TARGET.mjs, a module that web/ starts anew for each run.
function(wend_link_as_module target)
  set_target_properties(${target} PROPERTIES SUFFIX .mjs)
  target_link_options(${target} PRIVATE -sMODULARIZE -sEXPORT_ES6 -sINVOKE_RUN=0 -sFORCE_FILESYSTEM
    -sEXPORTED_RUNTIME_METHODS=callMain,ENV,FS)
endfunction()
