name: opscope-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1
  - clang=22.1
  - shellcheck
