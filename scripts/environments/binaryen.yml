# Emscripten's optimiser. Its package is tied to version 117, which its own link step then rejects.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binaryen=121
