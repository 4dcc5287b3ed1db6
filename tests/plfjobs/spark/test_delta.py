import pytest

from plfcore.location import Location
from plfcore.tables.corpus import REPEATS, SENTENCES
from plfcore.warehouse.stored import StoredTable, open_delta
from plfjobs.spark.session import spark_session, start_engine

pytestmark = pytest.mark.spark


def test_sparks_own_vacuum_spares_old_versions_and_a_tables_options_end_with_its_write(tmp_path):
    warehouse = Location(tmp_path)
    with start_engine(warehouse) as engine:
        engine.write(SENTENCES, SENTENCES.schema.empty_table())
        for start in (1, 2):
            engine.write(REPEATS, REPEATS.rows(start=[start], stop=[3], tokens=[4]))
    table = f"delta.`{tmp_path / REPEATS.name}`"
    with pytest.raises(Exception, match="retention period"):
        spark_session().sql(f"VACUUM {table} RETAIN 0 HOURS")
    properties = open_delta(warehouse, REPEATS.name).metadata().configuration
    assert properties["delta.deletedFileRetentionDuration"] == "interval 36500 days"
    (file,) = StoredTable(warehouse, REPEATS, 0).files
    assert file.read()["start"].to_pylist() == [1]
    assert file.open().metadata.row_group(0).column(0).compression == "ZSTD"
