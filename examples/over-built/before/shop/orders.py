from dataclasses import dataclass


@dataclass
class Order:
    number: int
    cents: int
    currency: str = "EUR"


def load_order(db, number):
    return Order(*db.execute("select * from orders where number = ?", [number]).fetchone())


def charge(order, db):
    if db.execute("select 1 from locks where number = ?", [order.number]).fetchone():
        raise RuntimeError(f"order {order.number} is locked")
    balance = db.execute("select sum(cents) from ledger").fetchone()[0] or 0
    db.execute("insert into ledger values (?, ?, ?)", [order.number, order.cents, "charge"])
    db.commit()
    return balance + order.cents
