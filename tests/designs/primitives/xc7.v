// Xilinx primitives, each beside what it must do.
module subject (input clk, input [31:0] x, output mismatch);
  localparam [255:0] TABLE = {4{64'h9e3779b97f4a7c15}} ^ {32{8'h5a}} << 77;
  wire [29:0] got, want;
  assign mismatch = got != want;

  wire padded, clock;
  IBUF #(.IOSTANDARD("LVCMOS33")) pad (.I(clk), .O(padded));
  BUFG buffer (.I(padded), .O(clock));

  LUT6_2 #(.INIT(TABLE[63:0])) two (.O6(got[0]), .O5(got[1]), .I0(x[0]), .I1(x[1]), .I2(x[2]), .I3(x[3]), .I4(x[4]), .I5(x[5]));
  LUT2_L #(.INIT(4'b0010)) local_lut (.LO(got[2]), .I0(x[0]), .I1(x[1]));
  ROM256X1 #(.INIT(TABLE)) rom (.O(got[3]), .A0(x[0]), .A1(x[1]), .A2(x[2]), .A3(x[3]), .A4(x[4]), .A5(x[5]), .A6(x[6]), .A7(x[7]));
  MUXF5 mux (.O(got[4]), .I0(x[0]), .I1(x[1]), .S(x[2]));
  assign want[4:0] = {x[2] ? x[1] : x[0], TABLE[x[7:0]], x[0] & !x[1], TABLE[x[4:0]], TABLE[x[5:0]]};

  wire [3:0] carries;
  CARRY4 adder (.CI(1'b0), .CYINIT(x[8]), .DI(x[3:0]), .S(x[3:0] ^ x[7:4]), .O(got[8:5]), .CO(carries));
  MUXCY_L carry (.LO(got[9]), .CI(carries[3]), .DI(x[9]), .S(x[9] ^ x[10]));
  XORCY sum (.O(got[10]), .CI(carries[3]), .LI(x[9] ^ x[10]));
  assign {want[9], want[10], want[8:5]} = {1'b0, x[9], x[3:0]} + {x[10], x[7:4]} + x[8];

  reg [5:0] held = 6'b001000;
  FD plain (.Q(got[11]), .C(clock), .D(x[0]));
  FDE enabled (.Q(got[12]), .C(clock), .D(x[0]), .CE(x[1]));
  FDR cleared (.Q(got[13]), .C(clock), .D(x[0]), .R(x[2]));
  FDS set (.Q(got[14]), .C(clock), .D(x[0]), .S(x[2]));
  FDRSE both (.Q(got[15]), .C(clock), .D(x[0]), .CE(x[1]), .R(x[2]), .S(x[3]));
  FDRE #(.IS_R_INVERTED(1'b1)) low (.Q(got[16]), .C(clock), .D(x[0]), .CE(1'b1), .R(x[2]));
  always @(posedge clk) held <= {
    x[0] & x[2], !x[2] & (x[3] | (x[1] ? x[0] : held[4])), x[0] | x[2], x[0] & !x[2], x[1] ? x[0] : held[1], x[0]
  };
  assign want[16:11] = held;

  reg [31:0] line = 0;
  SRL16E short_line (.Q(got[17]), .CLK(clock), .CE(x[1]), .D(x[0]), .A0(x[2]), .A1(x[3]), .A2(x[4]), .A3(x[5]));
  SRLC32E long_line (.Q(got[18]), .Q31(got[19]), .CLK(clock), .CE(x[1]), .D(x[0]), .A(x[6:2]));
  always @(posedge clk) if (x[1]) line <= {line[30:0], x[0]};
  assign want[19:17] = {line[31], line[x[6:2]], line[x[5:2]]};

  reg [63:0] bits = 0, pairs = 0;
  RAM64X1D dual (
      .SPO(got[20]), .DPO(got[21]), .WCLK(clock), .WE(x[1]), .D(x[0]),
      .A0(x[2]), .A1(x[3]), .A2(x[4]), .A3(x[5]), .A4(x[6]), .A5(x[7]),
      .DPRA0(x[8]), .DPRA1(x[9]), .DPRA2(x[10]), .DPRA3(x[11]), .DPRA4(x[12]), .DPRA5(x[13])
  );
  RAM32M quad (
      .DOA(got[23:22]), .WCLK(clock), .WE(x[1]), .ADDRA(x[12:8]), .ADDRB(5'b0), .ADDRC(5'b0),
      .ADDRD(x[6:2]), .DIA(x[15:14]), .DIB(2'b0), .DIC(2'b0), .DID(2'b0)
  );
  always @(posedge clk) if (x[1]) bits[x[7:2]] <= x[0];
  always @(posedge clk) if (x[1]) pairs[2*x[6:2]+:2] <= x[15:14];
  assign want[23:20] = {pairs[2*x[12:8]+:2], bits[x[13:8]], bits[x[7:2]]};

  wire [47:0] product;
  DSP48E1 #(
      .AREG(0), .ACASCREG(0), .BREG(0), .BCASCREG(0), .CREG(0), .DREG(0), .ADREG(0), .MREG(0), .PREG(0),
      .INMODEREG(0), .OPMODEREG(0), .ALUMODEREG(0), .CARRYINREG(0), .CARRYINSELREG(0)
  ) multiplier (
      .P(product), .A({27'b0, x[2:0]}), .B({15'b0, x[5:3]}), .C(48'b0), .D(25'b0), .CLK(1'b0),
      .INMODE(5'b0), .OPMODE(7'b0000101), .ALUMODE(4'b0), .CARRYIN(1'b0), .CARRYINSEL(3'b0)
  );
  assign got[29:24]  = product[5:0];
  assign want[29:24] = x[2:0] * x[5:3];
endmodule
