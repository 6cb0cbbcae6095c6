# Stands for the oldest system that the wheel is tagged for, such as AlmaLinux 8. scripts/packages runs the wheel on it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - sysroot_linux-64=2.28
  - libstdcxx-ng=8
  - libgcc-ng=8
