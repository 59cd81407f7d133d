add_subdirectory(headers)
add_subdirectory(lit)
add_subdirectory(unit)
