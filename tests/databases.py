"""Running exported SQL for real. Each engine takes rows and a query, and gives back its rows.

PostgreSQL and MySQL are the servers that `.ci/databases` starts, on sockets in ID3_TEST_DATABASES.
"""

import os
import sqlite3
from contextlib import closing, contextmanager

import duckdb
import pandas as pd

TABLE = 'my "table"'
TYPES = {"O": "TEXT", "i": "BIGINT", "f": "DOUBLE PRECISION", "b": "BOOLEAN", "M": "TIMESTAMP"}


def cells(frame, moment=pd.Timestamp.to_pydatetime):
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [[moment(c) if isinstance(c, pd.Timestamp) else c for c in row] for row in rows]


def through(cursor, mark="?", quote='"', types=TYPES, **conversion):
    def name(text):
        return quote + text.replace(quote, quote * 2) + quote

    def run(frame, query):
        columns = ", ".join(f"{name(c)} {types[frame[c].dtype.kind]}" for c in frame)
        cursor.execute(f"DROP TABLE IF EXISTS {name(TABLE)}")
        cursor.execute(f"CREATE TABLE {name(TABLE)} ({columns})")
        insert = f"INSERT INTO {name(TABLE)} VALUES ({', '.join([mark] * frame.shape[1])})"
        cursor.executemany(insert, cells(frame, **conversion))
        cursor.execute(query)
        return [column[0] for column in cursor.description], cursor.fetchall()

    return run


@contextmanager
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield through(connection.cursor(), moment=lambda m: str(m).removesuffix(" 00:00:00"))


@contextmanager
def duck():
    with duckdb.connect() as connection:
        yield through(connection)


@contextmanager
def postgresql():
    import psycopg

    folder = os.environ["ID3_TEST_DATABASES"]
    with psycopg.connect(host=folder, user="postgres", autocommit=True) as connection:
        yield through(connection.cursor(), "%s")


@contextmanager
def mysql():
    import pymysql

    socket = os.path.join(os.environ["ID3_TEST_DATABASES"], "mysql.sock")
    with pymysql.connect(unix_socket=socket, user="root", charset="utf8mb4") as connection:
        cursor = connection.cursor()
        cursor.execute("CREATE DATABASE IF NOT EXISTS trees CHARACTER SET utf8mb4")
        cursor.execute("USE trees")
        yield through(cursor, "%s", "`", TYPES | {"M": "DATETIME(6)"})


@contextmanager
def spark():
    from pyspark.sql import SparkSession, types

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "1"}
    session = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    session.sparkContext.setLogLevel("ERROR")
    kinds = {"O": "String", "i": "Long", "f": "Double", "b": "Boolean", "M": "TimestampNTZ"}

    def run(frame, query):
        schema = types.StructType()
        for name in frame:
            schema.add(name, getattr(types, f"{kinds[frame[name].dtype.kind]}Type")())
        session.createDataFrame(cells(frame), schema).createOrReplaceTempView(f"`{TABLE}`")
        result = session.sql(query)
        return result.columns, result.collect()

    try:
        yield run
    finally:
        session.stop()


ENGINES = {
    "sqlite": sqlite,
    "duckdb": duck,
    "postgresql": postgresql,
    "mysql": mysql,
    "spark": spark,
}
