# What only the tests need. ./test installs it on the conda stack.
name: opscope-tests
channels:
  - conda-forge
  - nodefaults
dependencies:
  - onnxruntime=1.26=*cpu
  - onnx=1.22
  - pytest
  # For symbolic_shape_infer, which the benchmark compares with.
  - sympy
