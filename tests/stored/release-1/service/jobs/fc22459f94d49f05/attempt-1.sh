#!/bin/sh
cd /srv/study/service/jobs/fc22459f94d49f05/inputs && mkdir ../attempt-1 || exit 1
echo "$(date +%s.%N) $$" >../attempt-1/begun
run() {
  /srv/study/bin/burnscape run --confine .. -o ../results --progress ../attempt-1/progress --threads 2 --memory 17231MB \
    --backend auto --checkpoint-every 2s "$@" -- case.yaml >>../log 2>&1
}
left_ms=$((1798371052081 - $(date +%s%3N)))
status=75
if [ 1 -gt 1 ] && [ $left_ms -gt 0 ]; then
  run --deadline "${left_ms}e-3s"
  status=$?
fi
# A job that cannot be divided, or has no map in time, is simply finished.
if [ $status = 75 ]; then
  run
  status=$?
fi
echo "$status $(date +%s.%N)" >../attempt-1/ending && mv ../attempt-1/ending ../attempt-1/ended
