#!/bin/sh
# dollars.sh CENTS: prints the price in dollars.
printf '%d.%02d\n' $(($1 / 100)) $(($1 % 100))
