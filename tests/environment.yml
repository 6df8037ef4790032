# What only the tests need. ./test installs it on the conda stack.
name: opscope-tests
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The package is built for the Python of ../environment.yml.
  - python=3.11
  - onnxruntime=1.26=*cpu
  - onnx=1.22
  - pytest
  - ruff
  - mypy
  - nbclient
  - ipykernel
  - pandas
  # The benchmark compares with these. symbolic_shape_infer needs SymPy.
  - onnxscript
  - sympy
