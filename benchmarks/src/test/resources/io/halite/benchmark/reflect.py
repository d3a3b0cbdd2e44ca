"""Browses the database at a URI as Superset does, and then prints the rows of each query."""

import datetime
import decimal
import sys

import pandas
import sqlalchemy

uri, *queries = sys.argv[1:]
engine = sqlalchemy.create_engine(uri)
inspector = sqlalchemy.inspect(engine)

assert inspector.default_schema_name == "main"
assert inspector.get_schema_names() == ["information_schema", "main", "sys"]
assert inspector.get_view_names() == ["prices"]
assert inspector.has_table("part") and not inspector.has_table("plans", schema="secret")

metadata = sqlalchemy.MetaData()
metadata.reflect(engine, views=True)
assert len(metadata.tables) == 6
prices = metadata.tables["prices"]
assert [repr(column.type) for column in prices.columns] == [
    "NUMERIC(precision=3, scale=2)",
    "ARRAY(TEXT())",
    "DATE()",
]

with engine.connect() as connection:
    day = datetime.date(2025, 1, 31)
    found = connection.execute(prices.select().where(prices.c.day == day)).all()
    assert found == [(decimal.Decimal("1.50"), ["a b"], day)]

    values = (b"\x00\xff", datetime.timedelta(days=-1, seconds=5), [1, None], "it's \\ 100%")
    echoed = connection.exec_driver_sql("SELECT %s, %s, %s, %s, {'a': [1]}", values).one()
    assert (bytes(echoed[0]), *echoed[1:]) == (*values, {"a": [1]}), echoed

with engine.connect().execution_options(stream_results=True) as connection:
    parts = pandas.read_sql("SELECT * FROM range(250)", connection, chunksize=100)
    assert [len(part) for part in parts] == [100, 100, 50]

suppliers = pandas.read_sql_table("supplier", engine)
assert len(suppliers) == pandas.read_sql("SELECT COUNT(*) FROM supplier", engine).iat[0, 0] > 0

for query in queries:
    frame = pandas.read_sql(sqlalchemy.text(query), engine, coerce_float=False)
    for row in frame.itertuples(index=False):
        print("|".join("" if cell is None else str(cell) for cell in row))
