import os
import signal

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

_UNHURRIED = {"deadline": None, "suppress_health_check": list(HealthCheck), "database": None}
settings.register_profile("quick", derandomize=True, **_UNHURRIED)
settings.register_profile("thorough", max_examples=2000, **_UNHURRIED)
_PROFILE = os.environ.get("HYPOTHESIS_PROFILE", "quick")
settings.load_profile(_PROFILE)
if _PROFILE == "quick":
    # Hypothesis also draws constants from the project's modules that happen to be imported, so a
    # seeded test's cases would depend on the tests before it. No setting turns that off.
    providers.is_local_module_file = lambda path: False

# A shell's background job ignores Ctrl-C, and the commands that the tests interrupt would too.
signal.signal(signal.SIGINT, signal.default_int_handler)
# So with a hang-up under `nohup`. A handler, unlike SIG_IGN, is not passed on to commands.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda number, frame: None)
