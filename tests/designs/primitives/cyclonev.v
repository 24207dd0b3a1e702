// Quartus's primitives, each beside what it must do.
module subject (input clk, input [31:0] x, output mismatch);
  localparam [63:0] TABLE = 64'h9e3779b97f4a7c15;
  wire [6:0] got, want;
  assign mismatch = got != want;

  cyclonev_lcell_comb #(.lut_mask(TABLE)) lut (
      .combout(got[0]), .dataa(x[0]), .datab(x[1]), .datac(x[2]), .datad(x[3]), .datae(x[4]), .dataf(x[5])
  );
  // The adder takes datad as it is, and inverts what it gets of dataf.
  wire carry;
  cyclonev_lcell_comb #(.lut_mask(64'h000000ff0000ff00)) low (.sumout(got[1]), .cout(carry), .datad(x[0]), .dataf(x[2]));
  cyclonev_lcell_comb #(.lut_mask(64'h000000ff0000ff00)) high (.sumout(got[2]), .cin(carry), .datad(x[1]), .dataf(x[3]));
  lcell boundary (.in(x[0] ^ x[1]), .out(got[3]));
  assign want[3:0] = {x[0] ^ x[1], x[1:0] + x[3:2], TABLE[x[5:0]]};

  reg [2:0] held = 3'b100;
  dffeas plain (.q(got[4]), .clk(clk), .d(x[0]), .clrn(), .prn(1'b1));
  dffeas full (.q(got[5]), .clk(clk), .d(x[0]), .ena(x[1]), .sclr(x[2]), .sload(x[3]), .asdata(x[4]));
  dffeas #(.power_up("high")) set (.q(got[6]), .clk(clk), .d(x[0]), .ena(x[1]), .sclr(x[2]), .sload(x[3]), .asdata(x[4]));
  always @(posedge clk) begin
    held[0] <= x[0];
    if (x[1]) held[2:1] <= {2{!x[2] && (x[3] ? x[4] : x[0])}};
  end
  assign want[6:4] = held;
endmodule
