// Clocks the driver until it finishes. All else is in the driver's own HDL.
#include "Vtop.h"
#include "verilated.h"

double sc_time_stamp() { return 0; }

int main(int argc, char** argv) {
    VerilatedContext context;
    context.threads(1);
    context.commandArgs(argc, argv);
    Vtop driver{&context};
    for (bool high = false; !context.gotFinish(); high = !high) {
        driver.clk = high;
        driver.eval();
        context.timeInc(1);
    }
    driver.final();
    return 0;
}
