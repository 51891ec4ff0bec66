"""A real etcd, kube-apiserver and StatefulSet controller on loopback. There is no kubelet, so no pod runs."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import time
from pathlib import Path

# The API server is slow to start on a busy machine.
START_SECONDS = 180
COMMAND_SECONDS = 60


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
                for _ in range(count)]


class Kubectl:
    """Knows only the kubeconfig that it is given, and so can reach no cluster of whoever runs the tests."""

    def __init__(self, kubeconfig):
        server = shutil.which("kube-apiserver")
        assert server, "kube-apiserver is not on PATH"
        # The kubectl of the server's own version comes first.
        self.environment = {"PATH": f"{Path(server).parent}:{os.environ['PATH']}",
                            "HOME": str(kubeconfig.parent), "KUBECONFIG": str(kubeconfig)}

    def attempt(self, *arguments, text=""):
        return subprocess.run(["kubectl", *map(str, arguments)], env=self.environment, input=text, text=True,
                              capture_output=True, timeout=COMMAND_SECONDS)

    def __call__(self, *arguments, text=""):
        """A warning fails too: that is how deprecations and Pod Security speak of a template."""
        result = self.attempt(*arguments, text=text)
        assert (result.returncode, result.stderr) == (0, ""), result
        return result.stdout

    def get(self, kind, name):
        return json.loads(self("get", kind, name, "--output=json"))

    def list(self, kinds):
        return json.loads(self("get", kinds, "--output=json"))["items"]


class ControlPlane(contextlib.ExitStack):
    def __init__(self, directory):
        super().__init__()
        self.directory = directory
        self.token = secrets.token_hex(16)
        self.port, self.etcd_port, self.peer_port = free_ports(3)
        self.processes = {}

    def _spawn(self, program, *arguments):
        with (self.directory / f"{program}.log").open("w") as log:
            process = self.processes[program] = subprocess.Popen(
                [program, *arguments], cwd=self.directory, env={"PATH": os.environ["PATH"]},
                stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self.callback(process.wait)
        self.callback(process.kill)

    def _await(self, condition, what):
        deadline = time.monotonic() + START_SECONDS
        while not condition():
            for program, process in self.processes.items():
                assert process.poll() is None, (self.directory / f"{program}.log").read_text()[-3000:]
            assert time.monotonic() < deadline, f"gave up waiting until {what}; see {self.directory}"
            time.sleep(0.5)

    def kubectl(self, namespace):
        path = self.directory / f"{namespace}.kubeconfig"
        path.write_text(json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": {"server": f"https://127.0.0.1:{self.port}",
                                                      "certificate-authority": "certs/apiserver.crt"}}],
            "users": [{"name": "test", "user": {"token": self.token}}],
            "contexts": [{"name": "test",
                          "context": {"cluster": "test", "user": "test", "namespace": namespace}}]}))
        return Kubectl(path)

    def start(self):
        etcd, peer = f"http://127.0.0.1:{self.etcd_port}", f"http://127.0.0.1:{self.peer_port}"
        self._spawn("etcd", "--data-dir=etcd", f"--listen-client-urls={etcd}",
                    f"--advertise-client-urls={etcd}", f"--listen-peer-urls={peer}",
                    f"--initial-advertise-peer-urls={peer}", f"--initial-cluster=default={peer}")
        (self.directory / "tokens.csv").write_text(f"{self.token},test,test,system:masters\n")
        subprocess.run(["openssl", "genrsa", "-out", self.directory / "accounts.key", "2048"], check=True,
                       capture_output=True)
        # The reconciler would refuse to advertise a loopback address.
        self._spawn("kube-apiserver", f"--etcd-servers={etcd}", "--bind-address=127.0.0.1",
                    "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
                    f"--secure-port={self.port}", "--cert-dir=certs", "--token-auth-file=tokens.csv",
                    "--authorization-mode=RBAC", "--service-cluster-ip-range=10.0.0.0/24",
                    "--service-account-issuer=https://127.0.0.1", "--service-account-key-file=accounts.key",
                    "--service-account-signing-key-file=accounts.key")
        kubectl = self.kubectl("default")
        self._await(lambda: kubectl.attempt("get", "--raw=/readyz").returncode == 0, "the server is ready")
        self._spawn("kube-controller-manager", "--kubeconfig=default.kubeconfig", "--secure-port=0",
                    "--bind-address=127.0.0.1", "--leader-elect=false",
                    "--controllers=statefulset-controller,serviceaccount-controller")
        return self

    def namespace(self, name):
        """A kubectl for a new namespace that admits only pods of the `restricted` level."""
        kubectl = self.kubectl(name)
        kubectl("create", "namespace", name)
        kubectl("label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted",
                "pod-security.kubernetes.io/warn=restricted")
        self._await(lambda: kubectl.list("serviceaccounts"), "the namespace has its account")
        return kubectl
