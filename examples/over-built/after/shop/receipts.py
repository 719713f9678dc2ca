from abc import ABC, abstractmethod


class Receipts(ABC):
    @abstractmethod
    def send(self, address, total): ...


class PrintedReceipts(Receipts):
    def send(self, address, total):
        print(f"To {address}: you paid {total}")
