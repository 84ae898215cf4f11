# add_subdirectory() this, and link to wobble::shared or wobble::static. By itself it builds the example.
cmake_minimum_required(VERSION 3.21)
project(wobble-physics LANGUAGES C)

set(WOBBLE_BUILT "" CACHE PATH "A folder that has the libraries already; otherwise Cargo builds them")

if(WOBBLE_BUILT)
    set(built "${WOBBLE_BUILT}")
else()
    set(built "${CMAKE_CURRENT_BINARY_DIR}/cargo/release")
endif()

# Cargo's names for the libraries, and what Rust's standard library and wgpu need of the system.
if(WIN32)
    set(shared "${built}/wobble.dll")
    if(MSVC)
        set(static "${built}/wobble.lib")
        set(import "${built}/wobble.dll.lib")
    else()
        set(static "${built}/libwobble.a")
        set(import "${built}/libwobble.dll.a")
    endif()
    set(system dbghelp gdi32 ntdll opengl32 user32 userenv ws2_32)
else()
    set(shared "${built}/libwobble${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(static "${built}/libwobble.a")
    find_package(Threads REQUIRED)
    set(system Threads::Threads ${CMAKE_DL_LIBS} m)
    if(APPLE)
        list(APPEND system objc "-framework CoreGraphics" "-framework Foundation" "-framework Metal" "-framework QuartzCore")
    endif()
endif()

add_library(wobble::shared SHARED IMPORTED GLOBAL)
add_library(wobble::static STATIC IMPORTED GLOBAL)
set_target_properties(wobble::shared PROPERTIES IMPORTED_LOCATION "${shared}" IMPORTED_IMPLIB "${import}" IMPORTED_NO_SONAME TRUE)
set_target_properties(wobble::static PROPERTIES IMPORTED_LOCATION "${static}" INTERFACE_LINK_LIBRARIES "${system}")
target_include_directories(wobble::shared INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_include_directories(wobble::static INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")

if(NOT WOBBLE_BUILT)
    find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
    if(NOT CARGO)
        message(FATAL_ERROR "wobble needs Rust 1.95 or later; get it from https://rustup.rs")
    endif()
    add_custom_target(wobble-cargo
        COMMAND "${CARGO}" build --release --locked --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        BYPRODUCTS "${shared}" "${static}" ${import}
        USES_TERMINAL)
    add_dependencies(wobble::shared wobble-cargo)
    add_dependencies(wobble::static wobble-cargo)
endif()

if(PROJECT_IS_TOP_LEVEL)
    add_executable(stairs examples/stairs.c)
    target_link_libraries(stairs PRIVATE wobble::shared)
    add_executable(stairs-static examples/stairs.c)
    target_link_libraries(stairs-static PRIVATE wobble::static)
endif()
