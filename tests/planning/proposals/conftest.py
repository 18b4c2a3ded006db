from tests.curry_house import house

__all__ = ["house"]
