import sqlite3
import sys

from shop.orders import charge, load_order
from shop.refunds import refund_order

db = sqlite3.connect("shop.db")
if "--refund" in sys.argv:
    print(refund_order(db, sys.argv[1]))
else:
    print(charge(load_order(db, sys.argv[1]), db))
