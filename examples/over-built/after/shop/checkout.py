import re

from shop.orders import save_order
from shop.receipts import PrintedReceipts

EMAIL = re.compile(r"^[\w.]+@\w+\.\w+$")


def _store(order, db):
    return save_order(order, db)


def money_text(amount):
    whole, part = divmod(amount, 100)
    return f"{whole}.{part:02d} EUR"


def check_out(order, db):
    if not EMAIL.match(order.email):
        raise ValueError("invalid email address")
    _store(order, db)
    PrintedReceipts().send(order.email, money_text(order.cents))
