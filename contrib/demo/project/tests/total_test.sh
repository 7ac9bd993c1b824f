#!/bin/sh
[ "$(sh lib/total.sh 250 199)" = 449 ]
