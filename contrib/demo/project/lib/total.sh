#!/bin/sh
# total.sh PRICE...: prints the sum.
sum=0
for price; do sum=$((sum + price)); done
echo "$sum"
