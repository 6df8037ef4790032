name: opscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake
  - ninja
  - ccache
  - pkg-config
  - qt6-main=6.12
  - graphviz=14.1
  - libonnx=1.22
  - onnxruntime-cpp=1.24.2=*cpu
  - libzip
  - libgl-devel
  - fonts-conda-forge
  - re2
  - nlohmann_json
  - cli11
  - fmt
  - cpp-expected
  - libboost-headers
  - rapidcheck
  - benchmark
  # For the Python package. tests/environment.yml has to name the same Python.
  - python=3.11
  - pip
  - numpy
  - nanobind
  - scikit-build-core
