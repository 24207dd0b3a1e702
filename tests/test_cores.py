"""The bundled cores."""

import hashlib
import shutil

import pytest
from support import ROOT

import athena
from athena.verify.rsp import read_rsp

CORES = {"sha256": "sha256", "keccak": "sha3_256"}


@pytest.mark.parametrize(("design", "algorithm"), CORES.items())
def test_the_bundled_vectors_agree_with_hashlib(design, algorithm):
    vectors = read_rsp(ROOT / "designs" / design / f"{algorithm}.rsp").vectors
    assert len(vectors) > 50
    assert all(hashlib.new(algorithm, v.message).digest() == v.digest for v in vectors)


def test_every_variant_passes_its_vectors_in_the_stated_cycles(project):
    checks = project.rows("verify", "sha256", "keccak", "--variant", "all")
    cycles = {(c["design"], c["variant"]): c["cycles_per_block"] for c in checks if c["verified"]}
    assert cycles == {("sha256", "default"): 65, ("keccak", "default"): 24, ("keccak", "x2"): 12}


@pytest.mark.parametrize(("design", "algorithm"), CORES.items())
def test_outside_vectors_pass(project, shared, design, algorithm):
    vectors = shared / "vectors" / f"{algorithm}.rsp"
    for check in project.rows("verify", design, "--variant", "all", "--vectors", vectors):
        assert check["verified"]
        assert check["vectors_passed"] == vectors.read_text().count("\nMD =")


@pytest.mark.parametrize(
    ("design", "derivation"),
    [("keccak", "derive_round_constants();"), ("sha256", "prime_roots(1'b1);")],
)
def test_one_flipped_bit_in_a_round_constant_fails(project, design, derivation):
    shutil.copytree(ROOT / "designs", project.folder, dirs_exist_ok=True)
    package = project.folder / design / f"{design}_pkg.sv"
    before, found, after = package.read_text().rpartition(derivation)
    package.write_text(f"{before}{found[:-1]} ^ (1 << 100);{after}")
    assert "wrong digest" in project.athena("verify", f"{design}.yaml", status=1).stderr


def test_sha256_routes(project):
    (result,) = athena.run("sha256", target="ice40")
    assert (result.stage, result.verified, result.cycles_source) == ("route", True, "measured")
    assert result.ffs > 1024  # the chaining value, the working variables and the schedule
    assert result.throughput_mbps == pytest.approx(512 * result.fmax_mhz / 65)


def test_keccak_is_whole_after_synthesis(project):
    (result,) = athena.run("keccak", stage="synth")
    assert result.verified
    assert result.ffs > 1600 + 1088
