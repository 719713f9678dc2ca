import sqlite3
import sys

from shop.orders import charge, load_order

db = sqlite3.connect("shop.db")
print(charge(load_order(db, sys.argv[1]), db))
