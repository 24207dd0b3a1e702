"""The database, and the rankings that are read from it."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

import athena
from athena.model.result import Measurement, Result
from athena.store import schema
from athena.store.database import Store


def invented(id, algorithm="A", mbps=100.0, area=10.0, **fields):
    speed = {"throughput_mbps": mbps, "throughput_per_area": mbps / area, "operation": "hash"}
    usual = {"target": "ecp5", "status": "ok", "stage": "route", "area_unit": "LUT"}
    return Result(
        id=id,
        design=algorithm.lower(),
        variant="default",
        algorithm=algorithm,
        area=area,
        created_at="2026-01-01T00:00:00+00:00",
        measurements=(Measurement(**speed),),
        **speed | usual | fields,
    )


def stored(*results):
    for result in results:
        Store().save(result, {"a.v": b"text"})
    return athena.Database()


def test_the_migrations_build_the_schema(project):
    Store().prepare()
    with create_engine("sqlite:///results/athena.db").connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": True})
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.REVISION


def test_a_database_of_the_first_format_opens_whole(project):
    result = invented("a1")
    stored(result)
    config = Config()
    config.set_main_option("script_location", str(Path(schema.__file__).with_name("migrations")))
    with create_engine("sqlite:///old.db").begin() as connection:
        connection.exec_driver_sql("ATTACH 'results/athena.db' AS new")
        config.attributes["connection"] = connection
        command.upgrade(config, "0001")
        for table in ("results", "measurements", "blobs", "inputs"):
            connection.exec_driver_sql(f"INSERT INTO main.{table} SELECT * FROM new.{table}")
    assert athena.Database("old.db").show("a1") == result
    assert Store("old.db").inputs("a1") == {"a.v": b"text"}
    assert Store("old.db").rows(schema.trials.select()) == []


def test_a_result_comes_back_whole(project):
    (result,) = athena.run(project.toy())
    assert athena.Database().show(result.id[:5]) == result


def test_every_empty_figure_has_a_reason(project):
    figures = "fmax_mhz area luts ffs slices brams dsps power_mw energy_pj_per_bit cycles_per_block"
    figures += (
        " core_cycles_per_block overhead_cycles throughput_mbps throughput_per_area latency_ns"
    )
    failed = athena.run(project.toy(parameters={"FAULT": "hangs"}))
    for result in (*failed, *athena.run(project.toy()), *athena.run(project.counter())):
        empty = {name for name in figures.split() if getattr(result, name) is None}
        assert empty == set(result.empty_reasons)


def test_a_later_failure_does_not_replace_a_result(project):
    good = invented("a1", verified=True)
    database = stored(
        good, replace(good, status="timeout", area=None), replace(good, verified=False)
    )
    assert database.show("a1") == good


def test_writers_at_once_lose_nothing(project):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: stored(invented(f"id{n}")), range(20)))
    assert len(athena.Database().results()) == 20


def test_reading_creates_no_database(project):
    assert project.rows("results") == project.rows("rank") == []
    assert not (project.folder / "results").exists()


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "a newer Athena wrote this"),
        ("DROP TABLE alembic_version", "another program's database"),
    ],
)
def test_a_database_that_is_not_ours_is_refused_and_untouched(project, statement, expected):
    stored(invented("a1"))
    path = project.folder / "results" / "athena.db"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)
    before = path.read_bytes()
    assert expected in project.athena("run", project.counter(), status=2).stderr
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_refused_and_untouched(project):
    path = project.write("notes.txt", "precious " * 100)
    assert "not a database" in project.athena("results", "--db", path, status=2).stderr
    assert path.read_text() == "precious " * 100


def test_filters_take_text_as_text(project):
    database = stored(invented("a1", "x' OR 1=1 --"), invented("a2", "B", target="ice40"))
    assert list(database.results(algorithm="x' or 1=1 --").id) == ["a1"]
    assert list(database.results(target=["ICE40", "nexus"]).id) == ["a2"]
    with pytest.raises(athena.InputError, match="has no result"):
        database.show("%")
    with pytest.raises(athena.InputError, match="begins several ids"):
        database.show("a")


@pytest.mark.parametrize(
    ("by", "expected"),
    [("tpa", ["b1", "a1"]), ("throughput", ["a2", "b1"]), ("area", ["a1", "b1"])],
)
def test_each_algorithm_ranks_by_its_best_result(project, by, expected):
    database = stored(
        invented("a1", "A", 100, 10),
        invented("a2", "A", 900, 100),
        invented("b1", "B", 400, 20),
        invented("c1", "C", 9000, 1, status="failed"),
        invented("d1", "D", 9000, 1, unranked_reason="a doubt"),
    )
    ranking = database.rank(by)
    assert (list(ranking.id), list(ranking["rank"])) == (expected, [1, 2])


@pytest.mark.parametrize(
    "difference",
    [
        {"target": "ice40"},
        {"stage": "synth"},
        {"brams": 1},
        {"dsps": 1},
        {"properties": {"digest_bits": 512}},
        {"properties": {"key_bits": 128}},
        {"origin": "published"},
        {"method_version": 99},
    ],
)
def test_unlike_results_rank_apart(project, difference):
    ranking = stored(invented("a1", "A"), invented("b1", "B", 500, **difference)).rank()
    assert list(ranking["rank"]) == [1, 1]
    assert ranking.group.nunique() == 2
