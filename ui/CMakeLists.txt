set(CMAKE_AUTOMOC ON)

add_subdirectory(jobs)
add_subdirectory(render)
add_subdirectory(session)
add_subdirectory(models)
add_subdirectory(canvas)
add_subdirectory(panels)
add_subdirectory(shell)
