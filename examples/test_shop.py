import unittest

from shop import total


class TotalTest(unittest.TestCase):
    def test_adds_orders(self):
        self.assertEqual(total("길동"), 21000)

    def test_stranger_owes_nothing(self):
        self.assertEqual(total("nobody"), 0)
