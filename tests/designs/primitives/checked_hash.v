// The toy hash, which gives wrong digests for good once `subject` reports a mismatch.
module checked_hash (
    input         clk,
    input         rst,
    input         in_valid,
    output        in_ready,
    input  [15:0] in_data,
    input         in_last,
    input  [ 1:0] in_bytes,
    output        out_valid,
    input         out_ready,
    output [ 7:0] out_data,
    output        out_last
);
  reg [31:0] noise = 32'h1badcafe;
  reg failed = 0;
  wire mismatch;
  wire [7:0] digest;

  always @(posedge clk) begin
    noise  <= {noise[18:0], noise[31:19] ^ noise[28:16] ^ {noise[6:0], noise[12:7]}};
    failed <= failed | mismatch;
  end

  subject subject (.clk(clk), .x(noise), .mismatch(mismatch));
  toy_hash toy (
      .clk(clk), .rst(rst), .in_valid(in_valid), .in_ready(in_ready), .in_data(in_data),
      .in_last(in_last), .in_bytes(in_bytes), .out_valid(out_valid), .out_ready(out_ready),
      .out_data(digest), .out_last(out_last), .busy()
  );
  assign out_data = digest ^ {8{failed}};
endmodule
