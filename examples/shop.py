"""A tiny shop for the tools to work on. Run it to make shop.db."""

import sqlite3
from contextlib import closing

ORDERS = [("길동", "tea", 2, 4500), ("길동", "cup", 1, 12000), ("영희", "tea", 5, 4500), ("철수", "pot", 1, 38000)]


def total(customer: str) -> int:
    return sum(count * price for name, _, count, price in ORDERS if name == customer)


if __name__ == "__main__":
    with closing(sqlite3.connect("shop.db")) as connection, connection:
        connection.execute("drop table if exists orders")
        connection.execute("create table orders (customer text, item text, count integer, price integer)")
        connection.executemany("insert into orders values (?, ?, ?, ?)", ORDERS)
