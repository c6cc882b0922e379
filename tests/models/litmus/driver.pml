/* Runs each of the programs in programs.c, which test_memory_model.py writes. */
#include "harness/harness.pml"
c_decl {
    void litmus_start(unsigned number);
}

byte program;

init {
    pick_bound(program, "PROGRAMS");
    explore(litmus_start(now.program))
}
