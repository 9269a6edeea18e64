import pybind11
from setuptools import Extension, setup

import airparade as ap

extension = Extension(
    "flat_cpp",
    ["flat_cpp.cpp"],
    include_dirs=[ap.get_include(), pybind11.get_include()],
    extra_compile_args=["-std=c++17", "-O2"],
)
setup(name="flat_cpp", ext_modules=[extension])
