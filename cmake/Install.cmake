# What 'cmake --install' and the packages hold.

include(CMakePackageConfigHelpers)

set(package_dir share/cmake/CudaWarp)
set_target_properties(cuda_warp_headers PROPERTIES EXPORT_NAME headers)
install(TARGETS cuda_warp_headers EXPORT CudaWarpTargets)
install(DIRECTORY include/cuda_warp DESTINATION include)

if(CUDA_WARP_BUILD_LINTER)
  set_target_properties(cuda-warp-lint PROPERTIES EXPORT_NAME lint INSTALL_RPATH_USE_LINK_PATH ON)
  set_target_properties(CudaWarpTidy PROPERTIES EXPORT_NAME plugin)
  # The program finds the plugin at ../lib, as in the build folder.
  install(TARGETS cuda-warp-lint CudaWarpTidy EXPORT CudaWarpTargets
    RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
  install(FILES editors/neovim/cuda_warp_lint.lua
    DESTINATION share/cuda-warp-lint/neovim)
  if(CUDA_WARP_PORTABLE)
    install(DIRECTORY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include
      DESTINATION lib/cuda-warp-lint)
  endif()
endif()

install(EXPORT CudaWarpTargets NAMESPACE cuda_warp:: DESTINATION ${package_dir})
write_basic_package_version_file(CudaWarpConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/CudaWarpConfig.cmake cmake/CudaWarpLint.cmake
  ${PROJECT_BINARY_DIR}/CudaWarpConfigVersion.cmake DESTINATION ${package_dir})

set(doc_dir share/doc/cuda-warp-lint)
install(DIRECTORY docs DESTINATION ${doc_dir})
install(FILES LICENSE DESTINATION ${doc_dir} RENAME copyright)

if(CUDA_WARP_BUILD_LINTER AND PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME cuda-warp-lint)
  set(CPACK_PACKAGE_CONTACT "The cuda-warp-lint project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "finds the wrong threads at warp-collective CUDA instructions")
  set(CPACK_PACKAGE_DESCRIPTION
    "A command, a language server, a clang-tidy plugin and a device header library.
It needs the headers of a CUDA toolkit, from any source, and no GPU.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # The plugin's host, the headers of every parse, and a library that dpkg-shlibdeps
  # overlooks, because it finds it through a link of llvm-22-dev.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-tidy-22, libclang-common-22-dev, g++, libllvm22")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
  include(CPack)
endif()
