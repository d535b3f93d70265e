"""A Ray cluster on loopback that shares nothing with any other, and reaches for no other host."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from platformdirs import user_cache_path

from sweep.launching import PATHS

LOOPBACK = "127.0.0.1"


def environment_in(home, proxy_port):
    # Without this file, Ray asks the clouds' metadata addresses where it is, even with usage statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 1\n")
    inherited = {k: v for k, v in os.environ.items() if not (k.startswith("RAY_") or k.lower().endswith("_proxy"))}
    ours = {
        "HOME": str(home),
        "RAY_TMPDIR": str(home),
        "LODUR_CACHE_DIR": os.environ.get("LODUR_CACHE_DIR") or str(user_cache_path("lodur")),
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "nowhere",  # or Ray reports that reporting is off
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on Linux too: use loopback, and seek no route to a public address
        "RAY_OVERRIDE_RESOURCES": '{"GPU": 0, "TPU": 0}',  # a TPU would be looked up in the cloud's metadata
        "RAY_health_check_initial_delay_ms": "0",
        "RAY_health_check_period_ms": "300",
        "RAY_worker_niceness": "0",  # or other tests starve the workers
        "http_proxy": f"http://{LOOPBACK}:{proxy_port}",
        "https_proxy": f"http://{LOOPBACK}:{proxy_port}",
        "no_proxy": f"{LOOPBACK},localhost",
    }
    return inherited | PATHS | ours


def is_working(node):
    with suppress(psutil.Error):
        return any("ray::_call" in "".join(each.cmdline()) for each in node.children(recursive=True))
    return False


def kill(process):
    """With all that it started, as a power cut would, and nothing else."""
    with suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()


@contextmanager
def two_nodes():
    """Gives the address, the environment that a driver needs, and the process of the node that is not the head."""
    with ExitStack() as stack:
        # Not pytest's folder, which is too long for the sockets that Ray puts in it.
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True)))
        # Any web request that Ray makes ends here, and fails the test.
        proxy = stack.enter_context(socket.create_server((LOOPBACK, 0)))
        environment = environment_in(home, proxy.getsockname()[1])
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        launcher = stack.enter_context(subprocess.Popen([sys.executable, "-m", __name__], env=environment, **pipes))
        stack.callback(kill, psutil.Process(launcher.pid))
        _, address, pid = next(line for line in launcher.stdout if line.startswith("ready ")).split()
        yield address, environment, psutil.Process(int(pid))
        proxy.setblocking(False)
        with suppress(BlockingIOError), proxy.accept()[0] as caller:
            raise AssertionError(f"Ray tried to reach another host: {caller.recv(200)}")


def keep_cluster():
    """In a process of its own, since Ray reads its environment on import."""
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    each = {"node_ip_address": LOOPBACK, "num_cpus": 1, "dashboard_agent_listen_port": 0, "include_log_monitor": False}
    cluster.add_node(**each, gcs_server_port=0, include_dashboard=False, no_monitor=True)
    second = cluster.add_node(**each)
    print("ready", cluster.address, second.all_processes["raylet"][0].process.pid, flush=True)
    sys.stdin.read()  # until the test ends, however it ends


if __name__ == "__main__":
    keep_cluster()
