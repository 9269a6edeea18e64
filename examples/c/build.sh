#!/bin/sh
# Builds self_play in this folder. Build it and run it with the package's environment active.
set -e
cd "$(dirname "$0")"
flags=$(python3 -c '
import sysconfig, airparade
flags = "-I{INCLUDEPY} -L{LIBDIR} -Wl,-rpath,{LIBDIR} -lpython{LDVERSION} {LIBS} {SYSLIBS} {LINKFORSHARED}"
print("-I" + airparade.get_include(), flags.format_map(sysconfig.get_config_vars()))')
${CC:-cc} -O2 $CFLAGS self_play.c -o self_play $flags
