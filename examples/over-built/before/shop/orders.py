def save_order(order, db):
    db.execute("insert into orders values (?, ?)", (order.email, order.cents))
    db.commit()


def format_price(cents):
    euros, rest = divmod(cents, 100)
    return f"{euros}.{rest:02d} EUR"
