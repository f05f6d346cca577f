# A project that uses lcz: installed, or from the git repository that LCZ_URL names.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C CXX)

if(LCZ_URL)
    include(FetchContent)
    FetchContent_Declare(lcz GIT_REPOSITORY ${LCZ_URL} GIT_TAG ${LCZ_COMMIT})
    FetchContent_MakeAvailable(lcz)
else()
    find_package(lcz 1.0 REQUIRED)
endif()

enable_testing()
foreach(library lcz lcz_static)
    add_executable(with_${library} round_trip.cpp)
    target_link_libraries(with_${library} PRIVATE lcz::${library})
    add_test(NAME with_${library} COMMAND with_${library})
endforeach()
