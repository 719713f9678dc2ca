from shop.orders import Order, load_order

MAX_REFUND_DAYS = 30


def _book(order, db):
    if db.execute("select 1 from locks where number = ?", [order.number]).fetchone():
        raise RuntimeError(f"order {order.number} is locked")
    balance = db.execute("select sum(cents) from ledger").fetchone()[0] or 0
    db.execute("insert into ledger values (?, ?, ?)", [order.number, order.cents, "refund"])
    db.commit()
    return balance + order.cents


def _load(db, number):
    return load_order(db, number)


def _reversed(order: Order):
    currency = getattr(order, "currency", "EUR")
    return Order(order.number, -order.cents, currency)


def refund_order(db, number):
    return _book(_reversed(_load(db, number)), db)
