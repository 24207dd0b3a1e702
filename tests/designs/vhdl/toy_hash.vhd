-- The toy hash of ../toy/toy_hash.v, without its pause, behind ports of its own.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity Toy is
  generic (Start : natural := 5381);
  port (
    Clock, Reset_n, Src_Empty, Src_End : in std_logic;
    Src_Data : in std_logic_vector(15 downto 0);  -- the first byte is at the bottom
    Src_Count : in std_logic_vector(1 downto 0);
    Enable : in std_logic;
    Src_Wait, Done : out std_logic;
    Digest : out std_logic_vector(15 downto 0));
end entity;

architecture rtl of Toy is
  signal h : unsigned(15 downto 0);
  signal ending : std_logic;

  function mix(state : unsigned; value : std_logic_vector) return unsigned is
  begin
    return (shift_left(state, 5) + state) xor resize(unsigned(value), 16);
  end function;
begin
  Src_Wait <= ending;
  Done <= ending;
  Digest <= std_logic_vector(h(7 downto 0) & h(15 downto 8));

  process (Clock) begin
    if rising_edge(Clock) then
      if Reset_n = '0' or ending = '1' then
        h <= to_unsigned(Start, 16);
        ending <= '0';
      elsif Src_Empty = '0' and Enable = '1' then
        if Src_Count = "10" then
          h <= mix(mix(h, Src_Data(7 downto 0)), Src_Data(15 downto 8));
        elsif Src_Count = "01" then
          h <= mix(h, Src_Data(7 downto 0));
        end if;
        ending <= Src_End;
      end if;
    end if;
  end process;
end architecture;
