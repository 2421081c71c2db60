name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates bzip2
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      # .ci/run needs the CUDA toolkit and micromamba, and installs the rest itself.
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: cuda
          create-args: cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev cuda-driver-dev cuda-nvtx-dev
      - run: CUDAToolkit_ROOT=$CONDA_PREFIX .ci/run
        shell: bash -leo pipefail {0}
