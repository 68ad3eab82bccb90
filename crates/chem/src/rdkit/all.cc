// The bridge is compiled as one unit, since reading RDKit's headers takes most of the time.
#include "bridge.cc"
#include "drawing.cc"
#include "fingerprints.cc"
#include "kekule.cc"
#include "layout.cc"
#include "molfile.cc"
