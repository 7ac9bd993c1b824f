#!/bin/sh
price=$(sh lib/discount.sh 2000 15)
[ "$price" = 1700 ] || { echo "expected 1700, got $price" >&2 && exit 1; }
