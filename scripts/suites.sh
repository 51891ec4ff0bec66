# shellcheck shell=sh
# The suites that `scripts/test --all` adds to `make check`, and what each needs. Source it after common.sh.
# shellcheck disable=SC2154 # common.sh sets $root and $python

BROWSER_PACKAGES='
chromium            program  chromium
chromium-driver     program  chromedriver
python3-selenium    module   selenium
'
NAMESPACE_PACKAGES='
iproute2            program  ip
util-linux          program  unshare
'
GODOT_PACKAGES='
godot3-server       program  godot3-server
'
PYTHON_CLIENT_PACKAGES='
python3-pip         module   pip
python3-setuptools  module   setuptools
python3-wheel       module   wheel
python3-venv        module   ensurepip
mypy                module   mypy
'
PROMETHEUS_PACKAGES='
prometheus          program  promtool  prometheus
'
ROUTER_PACKAGES='
haproxy             program  haproxy   haproxy
openssl             program  openssl
'
LITESTREAM_PACKAGES='
sqlite3             program  sqlite3
'
INSTALL_PACKAGES='
bash-completion     file     /usr/share/bash-completion/bash_completion
debootstrap         program  debootstrap
git                 program  git
lintian             program  lintian
mandoc              program  mandoc
python3-docker      module   docker.utils
systemd             program  systemd-analyze
systemd-container   program  systemd-nspawn
'
# What Debian lacks, as conda-forge names it.
CONDA_PACKAGES='
docker-compose=5.5.1      file  bin/docker-compose
etcd=3.4.16               file  bin/etcd
kubernetes-client=1.34.3  file  bin/kubectl
kubernetes-server=1.34.3  file  bin/kube-apiserver
litestream=0.5.10         file  bin/litestream
'

require_conda_packages() (
    if cd "$root/build/conda" 2>/dev/null && [ -z "$(missing_from "$CONDA_PACKAGES")" ]; then exit; fi
    cd "$root" || exit
    packages=$(printf '%s' "$CONDA_PACKAGES" | awk 'NF { printf " %s", $1 }')
    for installer in micromamba mamba conda; do
        has program "$installer" || continue
        say "Installing from conda-forge, in build/conda:$packages"
        rm -rf "$root/build/conda"
        # shellcheck disable=SC2086 # one word for each package
        quietly "$installer" create --yes --prefix "$root/build/conda" --override-channels --channel conda-forge \
            $packages
        exit
    done
    die "install micromamba, mamba or conda, which must fetch these from conda-forge:$packages"
)

# suite PACKAGES COMMAND... runs one. Its failure doesn't stop the others.
suite() {
    install_missing "$1"
    shift
    printf '\n%s\n' "$*"
    "$@" || failed="$failed
    $*"
}

# debootstrap and systemd-nspawn need root.
test_installing() {
    as_root env NPCD="$NPCD" PYTHON="$PYTHON" tests/deploy/run install
}

# run_suites NPCD
run_suites() {
    NPCD=$1
    PYTHON=$python
    export NPCD PYTHON
    failed=
    cd "$root" || exit

    suite "$BROWSER_PACKAGES" tests/browser/run
    suite "$LUANTI_PACKAGES$NAMESPACE_PACKAGES" tests/clients/luanti/run
    suite "$CURL_PACKAGES" tests/clients/c/run
    suite "$GODOT_PACKAGES" tests/clients/godot/run
    suite "$PYTHON_CLIENT_PACKAGES" tests/clients/python/run
    require_script_tools
    suite "$BROWSER_PACKAGES" tests/clients/javascript/run
    suite "$PROMETHEUS_PACKAGES" tests/deploy/run prometheus
    suite "$ROUTER_PACKAGES" tests/deploy/run router
    require_conda_packages
    suite "$LITESTREAM_PACKAGES" tests/deploy/run litestream
    suite "$ROUTER_PACKAGES" tests/deploy/run kubernetes
    suite "$INSTALL_PACKAGES" test_installing

    [ -z "$failed" ] || die "these suites failed:$failed"
}
