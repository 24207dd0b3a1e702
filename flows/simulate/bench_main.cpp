// Runs a testbench until it finishes, or has nothing left to do.
#include <cstdio>

#include "Vtop.h"
#include "verilated.h"

int main() {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);  // a bench that hangs has still had its say
    VerilatedContext context;
    context.threads(1);
    context.fatalOnError(false);
    Vtop bench{&context, ""};
    for (bench.eval(); !context.gotFinish() && bench.eventsPending(); bench.eval()) {
        context.time(bench.nextTimeSlot());
    }
    bench.final();
    return context.gotError();
}
