-- One output for each operator whose Verilog GHDL has been known to get wrong.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity operators is
  port (
    a, b : in signed(7 downto 0);
    n : in natural range 0 to 7;
    modulo, remainder, quotient, absolute, shifted, larger : out signed(7 downto 0);
    rotated, inserted, element, narrowed, overturned : out signed(7 downto 0);
    pair : out signed(1 downto 0));
end entity;

architecture rtl of operators is
  type row is array (0 to 1) of signed(7 downto 0);
  type table is array (0 to 3) of row;
  signal logic : table;
  signal half : natural range 0 to 3;
begin
  half <= n / 2;
  modulo <= a mod b;
  remainder <= a rem b;
  quotient <= a / b;
  absolute <= abs a;
  shifted <= shift_right(a, n);
  larger <= maximum(a, b);
  rotated <= signed(rotate_left(unsigned(a), n));
  narrowed <= resize(a * b, 8);
  overturned <= signed(rotate_right(unsigned(a), to_integer(unsigned(b(3 downto 0)))));
  pair <= a(2 * half + 1 downto 2 * half);
  logic <= ((a, b), (not a, not b), (a xor b, a and b), (a or b, x"5a"));
  element <= logic(half)(n mod 2);
  process (all) begin
    inserted <= a;
    inserted(2 * half + 1 downto 2 * half) <= b(1 downto 0);
  end process;
end architecture;
