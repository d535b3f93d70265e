# Each test process takes a whole file at a time. With the long ones first, neither is left to finish one alone.
LONGEST_FIRST = [
    "test_training.py",
    "test_wound_scenarios.py",
    "test_wheel.py",
    "test_on_foot.py",
    "test_ray.py",
    "test_film.py",
    "test_sweep.py",
    "test_invariants.py",
    "test_uncompiled.py",
    "test_native.py",
]


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))
