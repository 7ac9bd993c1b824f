#!/bin/sh
[ "$(sh lib/dollars.sh 1205)" = 12.05 ]
