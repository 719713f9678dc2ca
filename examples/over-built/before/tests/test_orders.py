from shop.orders import Order


def test_orders_are_in_euros():
    assert Order(1, 500).currency == "EUR"
