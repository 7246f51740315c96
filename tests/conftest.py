import atexit
import os
import tempfile

from hypothesis import settings

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the program; more would fight the other tests
os.environ["QT_QPA_PLATFORM"] = "offscreen"
_home = tempfile.TemporaryDirectory()  # the tests leave the user's own files alone
os.environ.update({f"XDG_{kind}_HOME": _home.name for kind in ("CACHE", "CONFIG", "DATA")})
atexit.register(_home.cleanup)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")
