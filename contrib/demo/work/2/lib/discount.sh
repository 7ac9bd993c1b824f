#!/bin/sh
# discount.sh PRICE PERCENT: prints the reduced price.
echo $(($1 - $2))
