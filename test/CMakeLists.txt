add_subdirectory(differential)
add_subdirectory(headers)
add_subdirectory(lit)
add_subdirectory(unit)
