#!/bin/sh
# Does what A0's entry point and supervisord do together: fills /a0, restarts the UI when it ends,
# and stops the container with exit code 0 when the UI keeps failing.
[ -n "$1" ] || { echo "a branch name is required"; exit 1; }
trap 'exit 0' TERM

[ -f /a0/run_ui.py ] || { mkdir -p /a0 && cp -r /git/agent-zero/. /a0; }
echo "# written at boot" >/root/.bashrc
echo $$ >/run/supervisord.pid

# A fault that ends in "-once" affects the first start only.
fault=$STAND_IN_BOOT
[ -e /var/tmp/started-before ] || fault=${fault%-once}
: >/var/tmp/started-before

cd /a0 || exit 1
failures=0
while [ "$fault" != die ] && [ $failures -lt 3 ]; do
    began=$(date +%s)
    echo "Preload completed."
    if [ "$fault" = hang ]; then
        sleep infinity &
    else
        /opt/venv-a0/bin/python /a0/run_ui.py --dockerized=true --port=80 --host=0.0.0.0 &
    fi
    wait $!
    failures=$(($(date +%s) - began < 2 ? failures + 1 : 0))
done
echo "gave up: run_ui entered FATAL state"
