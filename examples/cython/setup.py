from Cython.Build import cythonize
from setuptools import Extension, setup

import airparade as ap

extension = Extension(
    "flat_cython",
    ["flat_cython.pyx"],
    include_dirs=[ap.get_include()],
    extra_compile_args=ap.get_compile_args(),
)
setup(name="flat_cython", ext_modules=cythonize([extension]))
